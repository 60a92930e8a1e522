package import AppRoot
package import AppShell
import Composition
import DataLayer
package import Domain
import EngineCommands
import EngineDomain
package import Terminal

/// Puts the shell in front of the full composition root. Commands.swift lists its commands.
@MainActor
package final class FullApp: ShellApp {
    package let installation: Installation
    package let demo: Demo
    let strata: Strata

    package init(environment: [String: String], terminal: Terminal) {
        installation = Installation(for: terminal, environment: environment)
        demo = Demo(installation, terminal: terminal)
        strata = Strata(installation)
    }

    package var login: Provider<any LoginUseCase> { provider(\.login) }
    package var serverNames: [String] { (try? strata.servers.list().servers.map(\.name)) ?? [] }

    package func identity(for connection: Connection) throws -> Identity {
        let useCases = try strata.useCases(for: server(for: connection), mode: connection.mode)
        return Identity(server: useCases.server, address: useCases.address, accountID: useCases.accountID)
    }

    package func close() async { await strata.close() }

    /// Lets a command reach one use case of the server that it is for.
    func provider<UseCase>(_ useCase: KeyPath<UseCases, UseCase>) -> Provider<UseCase> {
        { [self] in try strata.useCases(for: server(for: $0), mode: $0.mode)[keyPath: useCase] }
    }

    func server(for connection: Connection) throws(AppError) -> ServerProfile {
        var server = try strata.servers.server(connection.server)
        server.settings.merge(connection.settings) { _, new in new }
        return server
    }
}
