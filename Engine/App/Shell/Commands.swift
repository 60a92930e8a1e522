import AppShell
import Commands
import Composition
import Domain
import EngineCommands
import EngineDomain
import Infrastructure
import ShopCommands
import ShopDomain
package import Terminal

extension FullApp {
    /// Each feature's commands, in the order that help lists them.
    package var commandGroups: [any CommandGroup] {
        let account: [any CommandGroup] = [
            loginCommand,
            AccountCommands(account: provider(\.account)),
            LogoutCommand(account: provider(\.account), savedCopies: savedCopies),
            UserCommands(users: provider(\.users), account: provider(\.account)),
        ]
        let schemas = Strata.schemas
        let others: [any CommandGroup] = [
            search,
            UndoCommand(undo: provider(\.undo), bulk: provider(\.bulk)),
            pictures,
            FileCommands(
                importing: provider(\.importing), exporting: provider(\.exporting), schemas: schemas),
            SyncCommands(sync: provider(\.sync), account: provider(\.account), schemas: schemas),
            OutboxCommands(outbox: provider(\.outbox)),
            WatchCommand(watch: provider(\.watch)),
            ServerCommands(
                servers: strata.servers, check: provider(\.serverCheck), apis: Strata.apis, savedCopies: savedCopies),
            demo.serveCommand,
            tour(endingWith: .offline),
            demo.faultCommands { [self] in try strata.anonymousAPI(for: server(for: $0), mode: $0.mode) },
        ]
        return account + collections + others
    }

    private var loginCommand: LoginCommand {
        var command = LoginCommand(login: provider(\.login), account: provider(\.account))
        command.otherWay = LoginCommand.inBrowser(provider(\.deviceLogin))
        return command
    }

    private var collections: [any CollectionCommands] {
        [
            commands(\.itemRecords, afterShow: pictures.draw),
            OrderCommands(commands(\.orders), shipping: provider(\.shipOrder)),
            // new-feature adds here
        ]
    }

    private var search: SearchCommands {
        SearchCommands(collections, asYouType: SearchCommands.liveSearch)
    }

    private var pictures: PictureCommands<ItemFields> {
        PictureCommands(items: commands(\.itemRecords), pictures: provider(\.pictures))
    }

    private func commands<Fields>(
        _ records: KeyPath<UseCases, any RecordUseCase<Fields>>, afterShow: RecordCommands<Fields>.AfterShow? = nil
    )
        -> RecordCommands<Fields>
    {
        var commands = RecordCommands(provider(records), marks: provider(\.marks), names: names)
        commands.afterShow = afterShow
        commands.extendingWrites = BulkCommands.extending(with: provider(\.bulk))
        return commands
    }

    private func savedCopies() -> [String] {
        let folder = strata.savedCopiesFolder
        return Files.names(in: folder).isEmpty
            ? [] : ["The copies that were saved after a server's restore stay in \(folder)."]
    }

    private var names: RecordNames { RecordNames(provider(\.lookup)) }
}
