import Domain
import Fakes
import Foundation

@testable import Commands
@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import ShellTestSupport
@testable import ShopDomain
@testable package import Terminal
@testable import TestSupport

extension FakeConsole: FullConsole {
    package var height: Int { 24 }
    package var pictureWidth: Int? { nil }

    package func output(partOfJSON json: JSON) { output(json: json) }
    package func setChoices(_ lines: [Text]) {}
    package func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) -> Input {
        ask(prompt, offering: "")
    }

    /// The next typed line becomes the file's text.
    package func edit(fileAt path: String) -> Bool {
        guard case .line(let text) = readLine() else { return false }
        return (try? text.write(toFile: path, atomically: false, encoding: .utf8)) != nil
    }
}

/// A shell over fake use cases.
@MainActor
struct TestShell {
    let auth = FakeAuth(session: .signedIn(.sample, isInKeyring: false))
    let users = FakeUsers()
    let items = FakeRecordUseCase([ItemRecord.sample("a", name: "Lamp"), .sample("b c", name: "Vase")])
    let folder = TemporaryFolder()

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
            UserCommands(users: { _ in users }, account: { _ in auth }), commands(items),
            SearchCommands([commands(items)]),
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
        return (status, console.screen)
    }
}
