import Foundation
package import StrataCommands
package import StrataDomain
import StrataInfrastructure
package import StrataRoot
package import StrataTerminal

/// A program with a command shell. A conforming type lists its commands, and `main()` sets up and runs the shell.
@MainActor
package protocol ShellApp: AnyObject, Sendable {
    init(environment: [String: String], terminal: Terminal)

    var installation: Installation { get }
    var demo: Demo { get }
    /// The commands, in the order in which `help` lists them.
    var commandGroups: [any CommandGroup] { get }
    /// The tour uses this use case to sign in to its temporary account.
    var login: Provider<any LoginUseCase> { get }
    /// Sets the options that differ between programs, such as the server names for tab completion.
    func configure(_ host: inout StrataTerminal.Host)

    /// - Returns: The server and the account that `connection` uses.
    func identity(for connection: Connection) throws -> Identity
    /// Called before the process exits.
    func close() async
}

extension ShellApp {
    package static func main() async -> Never {
        // Only the current user may access the files and folders that this process creates, including libedit's.
        umask(0o077)
        let environment = ProcessInfo.processInfo.environment
        let terminal = Terminal(environment: environment)
        let app = Self(environment: environment, terminal: terminal)
        let shell = app.makeShell(
            on: terminal, defaultServer: environment[app.installation.name.uppercased() + "_SERVER"])
        terminal.handleSignals(
            interrupt: { Task { @MainActor in if !shell.interrupt() { terminal.exit(130) } } },
            prepareToEnd: { [installation = app.installation] in await installation.finishRefreshes() })
        let status = await shell.run(Array(CommandLine.arguments.dropFirst()))
        await app.close()
        terminal.exit(status)
    }

    /// Creates the `tour` command. The tour runs in a second instance of this app, with a temporary home folder.
    package func tour(endingWith stops: [Tour.Stop]) -> Tour {
        Tour(endingWith: stops) { [installation, terminal = demo.terminal] in
            let home = installation.folders.state + "/tour-" + Digest.randomBytes(4).hex
            let app = Self(environment: [installation.name.uppercased() + "_HOME": home], terminal: terminal)
            return Tour.Sandbox(makeShell: { app.makeShell(on: terminal, defaultServer: nil) }, login: app.login) {
                await app.close()
                app.demo.stop()
                try? Files.remove(home)
            }
        }
    }

    private func makeShell(on terminal: Terminal, defaultServer: String?) -> Shell {
        var host = Host(name: installation.name, version: installation.version, stateFolder: installation.folders.state)
        {
            try self.identity(for: $0)
        }
        host.defaultServer = defaultServer?.isEmpty == false ? defaultServer : nil
        configure(&host)
        return Shell(groups: commandGroups, console: terminal, host: host)
    }
}

extension Installation {
    /// Creates an installation that sends requests with libcurl, and reports activity and log lines to the terminal.
    package convenience init(
        for terminal: Terminal, name: String = "Strata", version: String = Installation.version,
        environment: [String: String], subfolder: String? = nil
    ) {
        // An interactive user may need time to answer the keyring's unlock dialog. A script should not wait for that.
        self.init(
            name: name, version: version, transport: CurlTransport(), subfolder: subfolder, environment: environment,
            keyringPatience: .seconds(terminal.canAsk ? 60 : 3))
        activity = terminal
        echoLog = terminal.log
    }
}
