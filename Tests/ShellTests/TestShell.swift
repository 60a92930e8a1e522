import StrataDomain
import StrataFakes

@testable import StrataCommands
@testable import StrataShellTestSupport
@testable import StrataTerminal
@testable import StrataTestSupport

/// A shell over fakes.
@MainActor
struct TestShell {
    let auth = FakeAuth(session: .signedIn(.sample, isInKeyring: false))
    let users = FakeUsers()
    let items = FakeItems([.sample("a", name: "Lamp"), .sample("b", name: "Vase")])
    private let folder = TemporaryFolder()

    func make(_ console: FakeConsole = FakeConsole(typing: [], isPerson: false), with more: [any CommandGroup] = [])
        -> Shell
    {
        let groups: [any CommandGroup] = [
            LoginCommand(login: { _ in auth }, account: { _ in auth }),
            AccountCommands(account: { _ in auth }),
            UserCommands(users: { _ in users }, account: { _ in auth }),
            ItemListCommands(items: { _ in items.useCase }, origin: { _ in "here" }),
            ItemCommands(items: { _ in items.useCase }, origin: { _ in "here" }),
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
