public import EngineCommands
public import EngineDomain
import EngineEndpoints
public import EngineRoot
package import StrataCommands
import StrataData
import StrataDomain
import StrataEndpoints
import StrataInfrastructure
import StrataShell
public import StrataTerminal

/// What an app builds its own commands from.
@MainActor
public struct AppParts {
    let strata: Strata
    let demo: Demo
    /// Creates the tour, with the given stops added at its end.
    package let tour: ([Tour.Stop]) -> Tour

    /// Gives a command access to a use case for the server and account that the command runs with. `make` picks a use
    /// case, as in `parts.provider { $0[TaskFields.self] }`, or builds your own from the existing ones.
    public func provider<UseCase>(_ make: @escaping @MainActor (UseCases) -> UseCase) -> Provider<UseCase> {
        { make(try strata.useCases(for: server(for: $0), mode: $0.mode)) }
    }

    /// Returns a collection's standard commands, so that your own command can build on them. The shell includes the
    /// standard commands even if you never call this.
    public func commands<Fields: RecordFields>(for fields: Fields.Type) -> RecordCommands<Fields> {
        var commands = RecordCommands(
            provider { $0[fields] }, marks: provider(\.marks), names: RecordNames(provider(\.lookup)))
        commands.extendingWrites = BulkCommands.extending(with: provider(\.bulk))
        return commands
    }

    /// Every command, in the order that help lists them.
    func commandGroups(with own: [any CommandGroup]) -> [any CommandGroup] {
        var login = LoginCommand(login: provider(\.login), account: provider(\.account))
        login.otherWay = LoginCommand.inBrowser(provider(\.deviceLogin))
        let account: [any CommandGroup] = [
            login, AccountCommands(account: provider(\.account)),
            LogoutCommand(account: provider(\.account), savedCopies: savedCopies),
            UserCommands(users: provider(\.users), account: provider(\.account)),
        ]
        let servers: [any CommandGroup] = [
            ServerCommands(
                servers: strata.servers, check: provider(\.serverCheck), apis: strata.app.backends.map(\.name),
                savedCopies: savedCopies),
            demo.serveCommand,
        ]
        let faults = demo.faultCommands { try strata.anonymousAPI(for: server(for: $0), mode: $0.mode) }
        let ownCollections = own.compactMap { $0 as? any CollectionCommands }
        return account + recordCommands(with: ownCollections) + servers + [faults]
            + own.filter { !($0 is any CollectionCommands) }
    }

    /// The commands that work on records. An app that has no collection yet has none of them.
    private func recordCommands(with own: [any CollectionCommands]) -> [any CommandGroup] {
        let schemas = strata.app.collections.map(\.schema)
        guard !schemas.isEmpty else { return [] }
        func standard<Fields: RecordFields>(_ fields: Fields.Type) -> any CollectionCommands { commands(for: fields) }
        let collections = schemas.map { schema in own.first { $0.schema == schema } ?? standard(schema.type) }
        return collections + [
            SearchCommands(collections, asYouType: SearchCommands.liveSearch),
            UndoCommand(topic: collections[0].topic, undo: provider(\.undo), bulk: provider(\.bulk)),
            ImportCommand(importing: provider(\.importing), schemas: schemas),
            ExportCommand(exporting: provider(\.exporting), schemas: schemas),
            SQLCommand(topic: collections[0].topic, sql: provider(\.sql)), TitleLookup(provider(\.lookup)),
            SyncCommands(sync: provider(\.sync), account: provider(\.account), schemas: schemas) {
                try strata.servers.strandedWrites(besides: server(for: $0))
            },
            OutboxCommands(outbox: provider(\.outbox)), WatchCommand(watch: provider(\.watch)),
        ]
    }

    private func server(for connection: Connection) throws(AppError) -> ServerProfile {
        var server = try strata.servers.server(connection.server)
        server.settings.merge(connection.settings) { _, new in new }
        return server
    }

    private func savedCopies() -> [String] {
        let folder = strata.savedCopiesFolder
        return Files.names(in: folder).isEmpty
            ? [] : ["The copies that were saved after a server's restore stay in \(folder)."]
    }
}
