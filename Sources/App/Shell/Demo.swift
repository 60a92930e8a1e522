package import StrataCommands
package import StrataData
package import StrataDemoServer
import StrataDomain
import StrataInfrastructure
package import StrataRoot
package import StrataTerminal

/// Manages the demo server and creates its commands. The server runs inside this process when the user has not chosen
/// another server.
@MainActor
package final class Demo {
    let terminal: Terminal
    private let folder: String
    private let tables: [DemoTable]
    private let samples: DemoServer.Samples?
    private var server: DemoServer?

    package init(
        _ installation: Installation, terminal: Terminal, tables: [DemoTable] = DemoTable.all,
        samples: DemoServer.Samples? = .items
    ) {
        self.tables = tables
        self.samples = samples
        self.terminal = terminal
        folder = installation.demoServerFolder
        installation.builtInServer = { [self] _ throws(AppError) in
            // Only this process knows the secret key, so other users of this computer cannot use the server.
            let key = Secret(Digest.randomBytes(16).hex)
            return (try start(port: 0, mode: .builtIn(key: key)), [DemoServer.keyHeader: key])
        }
    }

    package var serveCommand: ServeCommand {
        ServeCommand(
            start: { try self.start(port: $0, mode: .standalone(allowsFaults: $1)) }, exit: { self.terminal.exit($0) })
    }

    package func faultCommands(through api: @escaping Provider<APIClient>) -> FaultCommands {
        FaultCommands { RemoteFaults(api: try api($0)) }
    }

    func stop() {
        if let server { onOwnThread(server.stop) }
    }

    /// Starts the server and returns its URL.
    private func start(port: Int, mode: DemoServer.Mode) throws(AppError) -> String {
        do {
            let server = try DemoServer(
                folder: folder, port: port, mode: mode, tables: tables, samples: samples)
            self.server = server
            return server.url
        } catch {
            switch error {
            case .storage(let error): throw error.mapped
            case .portUnavailable: throw .invalid("port", .taken)
            }
        }
    }
}
