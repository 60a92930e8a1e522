import EngineData
import EngineDomain
import EngineEndpoints
import EngineSender
import StrataData
import StrataDomain
import StrataEndpoints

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
        let outbox = account.database.outbox
        let archive = SavedCopies(folder: link.savedCopies, marks: account.marks)
        let collections = zip(remoteCollections, account.database.copies).map {
            SyncedCollection(server: $0, copy: $1, outbox: outbox, archive: archive, activity: link.activity)
        }
        return SyncEngine(
            collections: collections, outbox: outbox, mode: mode, sending: DefaultSending(),
            batches: RemoteBatches(api: api, repositories: remoteCollections), activity: link.activity,
            clock: link.clock)
    }
}

extension EngineLink {
    func database(for accountID: String?) -> AccountDatabase {
        AccountDatabase(
            folder: accountID.map(folders.data), serverURL: server.url, writersLock: folders.writersLock,
            schemas: collections.map(\.schema),
            sortsIDsAsNumbers: !backend.capabilities.contains(.queries),
            isSignedIn: { [session] in (try? session.accountID()) == accountID })
    }
}
