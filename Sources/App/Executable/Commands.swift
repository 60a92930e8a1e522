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
            ServerCommands(servers: strata.servers, check: provider(\.serverCheck), apis: Strata.apis),
            ServeCommand(
                start: { try self.startDemoServer(port: $0, mode: .standalone(allowsFaults: $1)) },
                exit: { self.terminal.exit($0) }),
            Tour(makeSandbox: makeSandbox),
            FaultCommands(control: faultControl),
        ]
        return account + collections + others
    }

    private var login: LoginCommand {
        var command = LoginCommand(login: provider(\.login), account: provider(\.account))
        command.otherWay = LoginCommand.inBrowser(provider(\.deviceLogin))
        return command
    }

    private var collections: [any CollectionCommands] {
        [
            commands(\.items, afterShow: pictures.draw),
            OrderCommands(commands(\.orders), shipping: provider(\.shipOrder)),
            // new-feature adds here
        ]
    }

    private var search: SearchCommands {
        SearchCommands(collections, asYouType: SearchCommands.liveSearch)
    }

    private var pictures: PictureCommands { PictureCommands(items: commands(\.items), pictures: provider(\.pictures)) }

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

    private var names: RecordNames { RecordNames(provider(\.lookup)) }
}
