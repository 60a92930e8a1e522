public import Domain
public import EngineDomain
import EngineSender
public import Fakes
public import ShopDomain
import Synchronization

/// One user's machine: a store in memory, and the real sync engine over it and a fake server.
public final class FakeDevice: CopyArchive, ConnectivityMonitor {
    public let store = FakeStore()
    public let server: FakeServer
    public let schemas: [Schema]
    private let saved = Mutex<[[AnyRecord]]>([])

    public init(server: FakeServer = FakeServer(), schemas: [Schema] = [ItemFields.schema]) {
        self.server = server
        self.schemas = schemas
    }

    /// The copies that a restored server has made it save.
    public var savedCopies: [[AnyRecord]] { saved.withLock { $0 } }
    /// The items as the user sees them.
    public var items: [ItemRecord] { records(in: ItemFields.schema).map(ItemRecord.init) }
    public var itemCopy: any StoredCopy { store.copy(of: ItemFields.schema) }
    public var outbox: DefaultOutboxUseCase { DefaultOutboxUseCase(engine: engine()) }
    public var connectivity: Connectivity { Connectivity(isOnline: true, link: .loopback) }

    public func records(in schema: Schema) -> [AnyRecord] {
        FakeCopy(store: store, name: schema.name).page(1, of: RecordQuery(pageSize: nil)).elements
    }

    public func engine(_ mode: OfflineMode = .whenUnreachable, clock: any Clock<Duration> = ContinuousClock())
        -> SyncEngine
    {
        let collections = schemas.map {
            SyncedCollection(
                server: FakeRecordServer(server: server, schema: $0), copy: store.copy(of: $0), outbox: store,
                archive: self)
        }
        let batches = server.largestBatch > 0 ? FakeBatchServer(server: server) : nil
        return SyncEngine(
            collections: collections, outbox: store, mode: mode, sending: DefaultSending(), batches: batches,
            clock: clock)
    }

    @discardableResult
    public func sync() async throws(AppError) -> SyncReport {
        try await DefaultSyncUseCase(engine: engine(), monitor: self).sync()
    }

    /// The sync that a shell makes behind its prompt.
    @discardableResult
    public func syncInBackground() async throws(AppError) -> SyncReport {
        try await RequestOptions.$current.withValue(RequestOptions(isBackground: true)) { await capture(sync) }.get()
    }

    public func ping() async throws(AppError) { try await server.arrive() }

    public func save(_ copy: any StoredCopy, of schema: Schema) throws(AppError) -> String {
        var records: [AnyRecord] = []
        try copy.forEachConfirmedRecord { records.append($0) }
        saved.withLock { $0.append(records) }
        return "saved"
    }
}

/// Has some unsent writes, and sends them all when it syncs.
public final class FakeSyncUseCase: SyncUseCase {
    public let behaviour = Behaviour()
    private let unsent: Mutex<Int>

    public init(unsent: Int = 0) { self.unsent = Mutex(unsent) }

    public func sync() async -> SyncReport {
        do { try await behaviour.perform("sync") } catch { return SyncReport(problem: error) }
        var report = SyncReport()
        unsent.withLock { swap(&$0, &report.sent) }
        return report
    }

    public func status() -> SyncStatus {
        var status = SyncStatus(
            connectivity: Connectivity(isOnline: behaviour.failure?.isOutage != true, link: .loopback))
        status.unsent = unsent.withLock { $0 }
        status.canSend = status.unsent > 0
        return status
    }

    public func ping() async throws(AppError) { try await behaviour.perform("ping") }

    public func feed(of collection: String?, after cursor: String?) throws(AppError) -> (
        name: CollectionName, page: Page<Change>
    ) {
        throw .unsupported(.feed)
    }
}
