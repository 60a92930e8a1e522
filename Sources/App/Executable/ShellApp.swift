import Composition
import DataLayer
import DemoServer
import Domain
import Infrastructure
import Shell

/// Puts the shell in front of the composition root, with libcurl behind it and the demo server beside it.
@MainActor
final class ShellApp {
    let strata: Strata
    let terminal: Terminal
    private(set) var demoServer: DemoServer?
    private let environment: [String: String]

    init(environment: [String: String], terminal: Terminal) {
        self.environment = environment
        self.terminal = terminal
        // A person may have a dialog to answer before the keyring opens. A script never waits for one.
        strata = Strata(
            transport: CurlTransport(), environment: environment, keyringPatience: .seconds(terminal.canAsk ? 60 : 3))
        strata.activity = terminal
        strata.echoLog = terminal.log
        strata.builtInServer = { [unowned self] _ throws(AppError) in
            let key = Secret(Digest.randomBytes(16).hex)
            return (try startDemoServer(port: 0, mode: .builtIn(key: key)), [DemoServer.keyHeader: key])
        }
    }

    func makeShell() -> Shell {
        var host = Host(version: Strata.version, stateFolder: strata.folders.state) { [self] connection in
            let useCases = try strata.useCases(for: server(for: connection), mode: connection.mode)
            return Identity(server: useCases.server, address: useCases.address, accountID: useCases.accountID)
        }
        host.defaultServer = environment["STRATA_SERVER"].flatMap { $0.isEmpty ? nil : $0 }
        host.serverNames = { [strata] in (try? strata.servers.list().servers.map(\.name)) ?? [] }
        host.keptAfterLogout = { [folder = strata.savedCopiesFolder] in
            Files.names(in: folder).isEmpty
                ? [] : ["The copies that were saved after a server's restore stay in \(folder)."]
        }
        return Shell(groups: commandGroups, console: terminal, host: host)
    }

    /// Lets a command reach one use case of the server that it is for.
    func provider<UseCase>(_ useCase: KeyPath<UseCases, UseCase>) -> Provider<UseCase> {
        { [self] in try strata.useCases(for: server(for: $0), mode: $0.mode)[keyPath: useCase] }
    }

    func server(for connection: Connection) throws(AppError) -> ServerProfile {
        var server = try strata.servers.server(connection.server)
        server.settings.merge(connection.settings) { _, new in new }
        return server
    }

    /// Returns its URL.
    func startDemoServer(port: Int, mode: DemoServer.Mode) throws(AppError) -> String {
        do {
            let server = try DemoServer(folder: strata.demoServerFolder, port: port, mode: mode)
            demoServer = server
            return server.url
        } catch {
            switch error {
            case .storage(let error): throw error.mapped
            case .portUnavailable: throw .invalid("port", .taken)
            }
        }
    }
}
