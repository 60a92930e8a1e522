import Composition
import DataLayer
import DemoServer
import Domain
import Foundation
import Infrastructure
import Presentation

/// Puts the shell in front of the composition root, with libcurl behind it and the demo server beside it.
@main
@MainActor
enum Main {
    static func main() async {
        // Whatever creates a file or a folder, libedit included, makes it private.
        umask(0o077)
        let environment = ProcessInfo.processInfo.environment
        let terminal = Terminal(environment: environment)
        let strata = compose(environment, terminal)
        let host = Shell.Host(
            version: Strata.version, environment: environment, historyPath: strata.stateFolder + "/history",
            serve: { port, allowsFaults throws(AppError) in
                try startServer(in: strata.demoServerFolder, port: port, mode: .standalone(allowsFaults: allowsFaults))
                    .url
            }, makeSandbox: { sandbox(in: strata.stateFolder, terminal) },
            prepareToEnd: { await strata.finishRefreshes() })
        let status = await Shell(provider: strata, terminal: terminal, host: host).run(
            Array(CommandLine.arguments.dropFirst()))
        await strata.close()
        terminal.exit(status)
    }

    private static func compose(
        _ environment: [String: String], _ terminal: Terminal, started: @escaping (DemoServer) -> Void = { _ in }
    ) -> Strata {
        // A person may have a dialog to answer before the keyring opens. A script never waits for one.
        let strata = Strata(
            transport: CurlTransport(), environment: environment, keyringPatience: .seconds(terminal.canAsk ? 60 : 3))
        strata.activity = terminal
        strata.echoLog = terminal.log
        strata.builtInServer = { folder throws(AppError) in
            let key = Secret(Digest.randomBytes(16).hex)
            let server = try startServer(in: folder, mode: .builtIn(key: key))
            started(server)
            return (server.url, [DemoServer.keyHeader: key])
        }
        return strata
    }

    private static func sandbox(in folder: String, _ terminal: Terminal) -> (
        provider: any UseCaseProvider, remove: () async -> Void
    ) {
        let home = folder + "/tour-" + Digest.randomBytes(4).hex
        var server: DemoServer?
        let strata = compose(["STRATA_HOME": home], terminal) { server = $0 }
        return (
            strata,
            {
                await strata.close()
                if let server { onOwnThread(server.stop) }
                try? Files.remove(home)
            }
        )
    }

    private static func startServer(in folder: String, port: Int = 0, mode: DemoServer.Mode) throws(AppError)
        -> DemoServer
    {
        do { return try DemoServer(folder: folder, port: port, mode: mode) } catch {
            switch error {
            case .storage(let error): throw error.mapped
            case .portUnavailable: throw .invalid(Field("port"), .taken)
            }
        }
    }
}
