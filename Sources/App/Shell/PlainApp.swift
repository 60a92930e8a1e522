import StrataCommands
package import StrataDomain
package import StrataRoot
package import StrataTerminal

/// The command-line app. This class connects the shell's commands to the use cases from the composition root.
@MainActor
package final class PlainApp: ShellApp {
    package let installation: Installation
    package let demo: Demo
    private let root: PlainRoot

    package init(environment: [String: String], terminal: Terminal) {
        // With folders of its own, its `logout` cannot touch what the full app has stored under the same home.
        installation = Installation(for: terminal, environment: environment, subfolder: "plain")
        demo = Demo(installation, terminal: terminal)
        root = PlainRoot(installation)
    }

    package var commandGroups: [any CommandGroup] {
        [
            LoginCommand(login: login, account: provider(\.account)),
            AccountCommands(account: provider(\.account)),
            UserCommands(users: provider(\.users), account: provider(\.account)),
            ItemListCommands(items: provider(\.items), origin: provider(\.origin)),
            ItemCommands(items: provider(\.items), origin: provider(\.origin)),
            demo.serveCommand,
            tour(endingWith: [Tour.conflict]),
            demo.faultCommands { [self] in try root.link(to: server(for: $0)).anonymousAPI },
        ]
    }

    package var login: Provider<any LoginUseCase> { provider(\.login) }
    package func configure(_ host: inout Host) {
        host.serverNames = { [ServerProfile.demo.name] }
        host.edition = "plain app"
    }

    package func identity(for connection: Connection) throws -> Identity {
        let server = try server(for: connection)
        let useCases = try root.useCases(for: server)
        return Identity(server: server, address: useCases.address, accountID: useCases.accountID)
    }

    package func close() async { await installation.finishRefreshes() }

    /// Returns a closure that gives a command one use case, for the server that the command runs against.
    private func provider<UseCase>(_ useCase: KeyPath<PlainRoot.UseCases, UseCase>) -> Provider<UseCase> {
        { [self] in try root.useCases(for: server(for: $0))[keyPath: useCase] }
    }

    private func server(for connection: Connection) throws(AppError) -> ServerProfile {
        var server = try ServerProfile.unnamed(connection.server)
        server.settings = connection.settings
        return server
    }
}
