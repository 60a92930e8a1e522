import Foundation
package import StrataCommands
package import StrataDomain
import StrataInfrastructure
package import StrataRoot
package import StrataTerminal

/// A program with a shell. It says which commands it has, and `main` does the rest.
@MainActor
package protocol ShellApp: AnyObject, Sendable {
    init(environment: [String: String], terminal: Terminal)

    var installation: Installation { get }
    var demo: Demo { get }
    /// In the order that help lists them.
    var commandGroups: [any CommandGroup] { get }
    /// For the tour, which signs itself in.
    var login: Provider<any LoginUseCase> { get }
    /// Sets what differs from one program to another, such as the server names that Tab offers.
    func configure(_ host: inout StrataTerminal.Host)

    /// - Returns: Where a connection leads, and as whom.
    func identity(for connection: Connection) throws -> Identity
    /// It is called before the process ends.
    func close() async
}

extension ShellApp {
    package static func main() async -> Never {
        // Whatever creates a file or a folder, libedit included, makes it private.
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

    /// The tour, in a second copy of this app that has a home of its own.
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
    /// One that sends with libcurl, and tells the terminal what it does.
    package convenience init(
        for terminal: Terminal, name: String = "Strata", version: String = Installation.version,
        environment: [String: String], subfolder: String? = nil
    ) {
        // A person may have a dialog to answer before the keyring opens. A script never waits for one.
        self.init(
            name: name, version: version, transport: CurlTransport(), subfolder: subfolder, environment: environment,
            keyringPatience: .seconds(terminal.canAsk ? 60 : 3))
        activity = terminal
        echoLog = terminal.log
    }
}
