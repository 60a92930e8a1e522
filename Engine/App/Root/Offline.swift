import EngineData
import EngineDomain
import EngineEndpoints
import EngineSync
import StrataData
import StrataDomain
import StrataEndpoints
import StrataSyncSQLite

extension Wiring {
    var sync: any SyncUseCase {
        DefaultSyncUseCase(
            engine: engine, monitor: DefaultConnectivityMonitor(api: api, reachability: link.reachability))
    }
    var sql: any SQLUseCase {
        DefaultSQLUseCase(engine: engine, store: SQLiteViews(account.database, marks: account.marks))
    }

    var outbox: any OutboxUseCase { DefaultOutboxUseCase(engine: engine) }

    var engine: SyncEngine {
        SyncEngine(
            remotes: remoteCollections, batches: RemoteBatches(api: api, repositories: remoteCollections),
            copies: account.database.copies, outbox: account.database.outbox,
            commands: SQLiteCommandLog(account.database),
            archive: SavedCopies(folder: link.savedCopies, marks: account.marks), mode: mode, activity: link.activity,
            clock: link.clock)
    }
}

extension EngineLink {
    func database(for accountID: String?) -> AccountDatabase {
        AccountDatabase(
            folder: accountID.map(folders.data), serverURL: server.url, writersLock: folders.writersLock,
            schemas: collections.map(\.schema),
            idOrder: backend.capabilities.contains(.queries) ? .asText : .asNumbers,
            isSignedIn: { [session] in (try? session.accountID()) == accountID })
    }
}
