public import EngineCommands
import EngineDomain
public import EngineFakes
import Foundation
import StrataDomain
import StrataShellTestSupport
public import StrataTerminal

/// Runs commands on a fake console, as a signed-in user.
@MainActor
public enum FakeShell {
    /// A collection's standard commands, backed by a fake use case.
    public static func commands<Fields>(on useCase: FakeRecordUseCase<Fields>) -> RecordCommands<Fields> {
        RecordCommands(
            { _ in useCase }, marks: { _ in ExportMarks(origin: "here", hasVersions: true) },
            names: RecordNames { _ in DefaultLookupUseCase(repositories: [useCase.repository]) })
    }

    /// Runs the lines as a script, which stops at the first failure.
    /// - Returns: The exit status, and everything that was printed.
    public static func run(_ lines: String..., with groups: [any CommandGroup]) async -> (status: Int32, screen: String)
    {
        let folder = NSTemporaryDirectory() + "fake-shell-" + uniqueID()
        defer { try? FileManager.default.removeItem(atPath: folder) }
        var host = Host(version: "1", stateFolder: folder) { _ in Identity(server: .demo, address: "", accountID: "1") }
        host.labelForSource = \.label
        let console = FakeConsole(typing: lines, isPerson: false)
        let status = await Shell(groups: groups, console: console, host: host).run([])
        return (status, console.screen)
    }
}
