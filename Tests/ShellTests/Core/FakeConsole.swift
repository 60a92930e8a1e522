import Domain
import Fakes
import Foundation

@testable import Shell
@testable import TestSupport

/// A console that types prepared lines, and keeps what is printed.
final class FakeConsole: Console {
    let canAsk: Bool
    let width: Int? = nil
    let height = 24
    let pictureWidth: Int? = nil
    /// Results, notices and prompts, in order.
    let printed = Shared<[String]>([])
    private let typed: Shared<[String]>

    init(typing lines: [String], isPerson: Bool) {
        typed = Shared(lines)
        canAsk = isPerson
    }

    func configure(colour: Bool, verbose: Bool) {}
    func output(_ lines: [Text]) { printed.update { $0 += lines.map(\.plain) } }
    func output(json: JSON) { printed.update { $0.append(json.text) } }
    func output(partOfJSON json: JSON) { output(json: json) }
    func notice(_ lines: [Text]) { output(lines) }
    func showingActivity<Value>(_ work: () async -> Value) async -> Value { await work() }
    func clearActivity() {}
    func clearScreen() {}
    func notice(json: JSON) { output(json: json) }

    /// The next typed line becomes the file's text.
    func edit(fileAt path: String) -> Bool {
        guard case .line(let text) = readLine() else { return false }
        return (try? text.write(toFile: path, atomically: false, encoding: .utf8)) != nil
    }

    func setPrompt(_ prompt: Text) {}
    func addToHistory(_ line: String, lasting: Bool) {}
    func setChoices(_ lines: [Text]) {}

    func readLine() -> Input { typed.update { $0.isEmpty ? .ended : .line($0.removeFirst()) } }
    func readHidden(prompt: String) -> Input { ask(Text(prompt), offering: "") }
    func readCommand(prompt: Text, historyPath: String, complete: @escaping @Sendable (String) -> Completion) -> Input {
        ask(prompt, offering: "")
    }
    func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) -> Input {
        ask(prompt, offering: "")
    }

    func ask(_ prompt: Text, offering text: String) -> Input {
        output([prompt])
        return readLine()
    }
}

/// A shell over fake use cases.
@MainActor
struct TestShell {
    let auth = FakeAuth(session: .signedIn(.sample, isInKeyring: false))
    let users = FakeUsers()
    let items = FakeRecordUseCase([Item.sample("a", name: "Lamp"), .sample("b c", name: "Vase")])
    private let folder = TemporaryFolder()

    func commands<Fields>(_ useCase: FakeRecordUseCase<Fields>) -> RecordCommands<Fields> {
        RecordCommands(
            { _ in useCase }, marks: { _ in ExportMarks(origin: "here", hasVersions: true) },
            names: RecordNames { _ in DefaultLookupUseCase(repositories: [items.repository, useCase.repository]) })
    }

    func make(_ console: FakeConsole = FakeConsole(typing: [], isPerson: false), with more: [any CommandGroup] = [])
        -> Shell
    {
        let groups: [any CommandGroup] = [
            LoginCommand(login: { _ in auth }, account: { _ in auth }), AccountCommands(account: { _ in auth }),
            UserCommands(users: { _ in users }), commands(items), SearchCommands([commands(items)]),
        ]
        let host = Host(version: "1", stateFolder: folder.path) { _ in
            Identity(server: .demo, address: "", accountID: "1")
        }
        return Shell(groups: groups + more, console: console, host: host)
    }

    /// Types the lines, and returns the exit status with all that was printed.
    func run(_ lines: String..., isPerson: Bool = false, with more: [any CommandGroup] = []) async -> (
        status: Int32, screen: String
    ) {
        let console = FakeConsole(typing: lines, isPerson: isPerson)
        let status = await make(console, with: more).run([])
        return (status, console.printed.value.joined(separator: "\n"))
    }
}
