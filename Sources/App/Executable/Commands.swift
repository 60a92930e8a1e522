import Composition
import DemoServer
import Domain
import Shell

extension ShellApp {
    /// Each feature's commands, in the order that help lists them.
    var commandGroups: [any CommandGroup] {
        let account: [any CommandGroup] = [
            login,
            AccountCommands(account: provider(\.account)),
            UserCommands(users: provider(\.users)),
        ]
        let schemas = Strata.schemas  // feature: Offline
        let others: [any CommandGroup] = [
            search,
            UndoCommand(undo: provider(\.undo), bulk: provider(\.bulk)),  // feature: Bulk
            pictures,  // feature: Pictures
            // feature: Files {
            FileCommands(
                importing: provider(\.importing), exporting: provider(\.exporting), schemas: schemas, names: names),
            // }
            SyncCommands(sync: provider(\.sync), account: provider(\.account), schemas: schemas),  // feature: Offline
            OutboxCommands(outbox: provider(\.outbox)),  // feature: Offline
            WatchCommand(watch: provider(\.watch)),  // feature: Live
            // feature: Servers {
            ServerCommands(servers: strata.servers, check: provider(\.serverCheck), apis: Strata.apis),
            // }
            ServeCommand(
                start: { try self.startDemoServer(port: $0, mode: .standalone(allowsFaults: $1)) },
                exit: { self.terminal.exit($0) }),
            Tour(makeSandbox: makeSandbox),  // feature: Demo
            FaultCommands(control: faultControl),  // feature: Demo
        ]
        return account + collections + others
    }

    private var login: LoginCommand {
        // feature: OAuth {
        var command = LoginCommand(login: provider(\.login), account: provider(\.account))
        command.otherWay = LoginCommand.inBrowser(provider(\.deviceLogin))
        return command
        // }
        // without OAuth: LoginCommand(login: provider(\.login), account: provider(\.account))
    }

    private var collections: [any CollectionCommands] {
        [
            commands(\.items, afterShow: pictures.draw),  // feature: Pictures
            // without Pictures: commands(\.items),
            OrderCommands(commands(\.orders), shipping: provider(\.shipOrder)),  // feature: Orders
            // new-feature adds here
        ]
    }

    private var search: SearchCommands {
        SearchCommands(collections, asYouType: SearchCommands.liveSearch)  // feature: Live
        // without Live: SearchCommands(collections)
    }

    // feature: Pictures {
    private var pictures: PictureCommands { PictureCommands(items: commands(\.items), pictures: provider(\.pictures)) }
    // }

    private func commands<Fields>(
        _ records: KeyPath<UseCases, any RecordUseCase<Fields>>, afterShow: RecordCommands<Fields>.AfterShow? = nil
    )
        -> RecordCommands<Fields>
    {
        var commands = RecordCommands(provider(records), marks: provider(\.marks), names: names)
        commands.afterShow = afterShow
        commands.extendingWrites = BulkCommands.extending(with: provider(\.bulk))  // feature: Bulk
        return commands
    }

    private var names: RecordNames { RecordNames(provider(\.lookup)) }
}
