import EngineCommands
import EngineDomain
import EngineInfrastructure
public import EngineRoot
import StrataCommands
import StrataDemoServer
import StrataDomain
import StrataRoot
import StrataShell
public import StrataTerminal

/// A program with the whole shell, offline sync and a demo server. Mark your conforming type with `@main`.
@MainActor
public protocol EngineApp: SendableMetatype {
    /// The app's name, collections and backends.
    static var definition: AppDefinition { get }

    /// - Returns: The app's own commands. A command with the same name as a standard command replaces it.
    static func commands(from parts: AppParts) -> [any CommandGroup]
}

extension EngineApp {
    /// Runs the command that is given on the command line, or the interactive shell if there is none. Then ends the
    /// process.
    public static func main() async {
        Memory.fitAllocatorToLimit()
        await RunningApp<Self>.main()
    }
}

/// Connects the shell to the engine's composition root.
@MainActor
private final class RunningApp<App: EngineApp>: ShellApp {
    let installation: Installation
    let demo: Demo
    private let strata: Strata

    init(environment: [String: String], terminal: Terminal) {
        let app = App.definition
        installation = Installation(for: terminal, name: app.name, version: app.version, environment: environment)
        demo = Demo(
            installation, terminal: terminal, tables: app.demoTables, samples: app.isShop ? .itemsAndOrders : nil)
        strata = Strata(app, in: installation)
    }

    private var parts: AppParts { AppParts(strata: strata, demo: demo, tour: tour(endingWith:)) }

    var commandGroups: [any CommandGroup] { parts.commandGroups(with: App.commands(from: parts)) }

    var login: Provider<any LoginUseCase> { parts.provider(\.login) }

    func configure(_ host: inout Host) {
        host.serverNames = { [strata] in (try? strata.servers.list().servers.map(\.name)) ?? [] }
        host.labelForSource = \.label
    }

    func identity(for connection: Connection) throws -> Identity {
        let useCases = try parts.provider { $0 }(connection)
        return Identity(server: useCases.server, address: useCases.address, accountID: useCases.accountID)
    }

    func close() async { await strata.close() }
}
