import Composition
import Domain
import Foundation
import Infrastructure
import Presentation

/// Another front end on Strata's view models, with no shell: it signs in and prints the books as a Markdown list.
///
///     echo demo-password | swift run shelf http://127.0.0.1:8080/api/v1 demo@example.com
@main
@MainActor
enum Shelf {
    static func main() async {
        let arguments = CommandLine.arguments
        guard arguments.count == 3 else {
            return fail("Usage: shelf URL EMAIL, with the password on standard input", status: 2)
        }
        // A home of its own keeps this app's sign-in and stored copy apart from the shell's.
        let home = ProcessInfo.processInfo.environment["STRATA_HOME"] ?? URL.homeDirectory.path + "/.local/share/shelf"
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": home])
        do {
            let server = try strata.servers.server(arguments[1])
            let login = LoginViewModel(try strata.useCases(for: server).login)
            await login.login(name: arguments[2], password: Password(readLine() ?? ""))
            render(login.state) { ["# \($0.user.name)'s books", ""] }

            // Use cases belong to an account, so they are asked for again after a login.
            let books = ItemListViewModel(try strata.useCases(for: server).browse, .never)
            await books.show(ListInput(category: "books", sort: "name", wantsAll: true))
            render(books.state) { $0.value.page.elements.map { "- \($0.fields.name), \($0.fields.price)" } }
        } catch { fail(UserMessage(error).text, status: UserMessage(error).code.status) }
        await strata.close()
    }

    /// The whole view layer: a function of the state.
    private static func render<Content>(_ state: LoadState<Content>, _ lines: (Content) -> [String]) {
        switch state {
        case .idle, .loading: break
        case .failed(let message, _): fail("\(message.text) \(message.advice)", status: message.code.status)
        case .loaded(let content):
            // A server's text must not control the terminal.
            for line in lines(content) {
                print(String(line.unicodeScalars.filter { $0.properties.generalCategory != .control }))
            }
        }
    }

    private static func fail(_ text: String, status: Int32) {
        FileHandle.standardError.write(Data((text + "\n").utf8))
        exit(status)
    }
}
