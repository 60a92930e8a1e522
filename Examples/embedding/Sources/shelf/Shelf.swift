import EngineDomain
import Foundation
import StrataComposition
import StrataInfrastructure
import StrataPresentation

/// Another front end on Strata's view models, with no shell. It signs in, adds a book if it is given one, and prints
/// the books as a Markdown list, a page at a time.
///
///     echo demo-password | swift run shelf http://127.0.0.1:8080/api/v1 demo@example.com 'Ink and Paper' 12.50
@main
@MainActor
enum Shelf {
    static func main() async {
        let arguments = CommandLine.arguments
        guard [3, 5].contains(arguments.count) else {
            return fail("Usage: shelf URL EMAIL [TITLE PRICE], with the password on standard input", status: 2)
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
            let items = try strata.useCases(for: server, mode: .never).items
            if arguments.count == 5 {
                await add(title: arguments[3], price: arguments[4], with: ItemFormViewModel(items))
            }
            await listBooks(with: ItemListViewModel(items))
        } catch { fail(UserMessage(error).text, status: UserMessage(error).code.status) }
        await strata.close()
    }

    private static func add(title: String, price: String, with form: ItemFormViewModel) async {
        form.draft = ItemDraft(name: title, price: price, category: "books")
        guard form.canSubmit else {
            return fail(form.errors.map { "\($0): \($1)" }.sorted().joined(separator: "\n"), status: 3)
        }
        await form.submit()
        render(form.state) { ["Added \($0.fields.name).", ""] }
    }

    private static func listBooks(with list: ItemListViewModel) async {
        await list.show(ItemQuery(category: "books", sort: .name, pageSize: 25))
        // A scrolling view would do this as its last row appears.
        while list.canLoadMore, list.state.failure == nil { await list.loadMore() }
        render(list.state) { $0.value.items.map { "- \($0.fields.name), \($0.fields.price)" } }
    }

    /// The whole view layer: a function of the state.
    private static func render<Content>(_ state: LoadState<Content>, _ lines: (Content) -> [String]) {
        switch state {
        case .idle, .loading: break
        case .failed(let message, _):
            let hint = if case .retry = message.recovery { " Try again later." } else { "" }
            fail(message.text + hint, status: message.code.status)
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
