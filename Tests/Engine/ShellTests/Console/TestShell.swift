import EngineTesting
import Foundation
import StrataDomain
import StrataFakes

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataCommands
@testable import StrataShellTestSupport
@testable import StrataShopDomain
@testable import StrataTerminal
@testable import StrataTestSupport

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
