public import EngineDomain
import EngineSync
public import StrataDomain
public import StrataFakes
public import StrataShopDomain
import Synchronization

/// One user's device in a test: the real sync engine, with an in-memory store and a fake server.
public final class FakeDevice: CopyArchive, ConnectivityMonitor {
    /// This device's outbox and stored copies.
    package let store = FakeStore(fullDisk: AppError.storage(.full, path: "fake"))
    /// The device's server. Several devices may share one server.
    public let server: FakeServer
    /// The collections that this device syncs.
    public let schemas: [Schema]
    private let saved = Mutex<[[AnyRecord]]>([])

    /// By default the device has its own empty server, and syncs only items.
    public init(server: FakeServer = FakeServer(), schemas: [Schema] = [ItemFields.schema]) {
        self.server = server
        self.schemas = schemas
    }

    /// The copies that this device saved after it detected that the server was restored from a backup.
    public var savedCopies: [[AnyRecord]] { saved.withLock { $0 } }
    /// The items as the user sees them, including unsent writes.
    public var items: [ItemRecord] { records(in: ItemFields.schema).map(ItemRecord.init) }
    /// The stored copy of the items.
    package var itemCopy: any StoredCopy { store.copy(of: ItemFields.schema) }
    /// The real use case, over a new engine each time.
    public var outbox: DefaultOutboxUseCase { DefaultOutboxUseCase(engine: engine()) }
    /// Always online, even while the server is down.
    public var connectivity: Connectivity { Connectivity(isOnline: true, link: .loopback) }

    /// A whole collection as the user sees it, including unsent writes. No request is made.
    public func records(in schema: Schema) -> [AnyRecord] {
        (try? store.copy(of: schema).page(1, of: RecordQuery(pageSize: nil)).elements) ?? []
    }

    /// A new engine over the same store. It sends batches if the server takes them.
    package func engine(_ mode: OfflineMode = .whenUnreachable, clock: any Clock<Duration> = ContinuousClock())
        -> SyncEngine
    {
        SyncEngine(
            remotes: schemas.map { FakeRecordServer(server: server, schema: $0) },
            batches: server.largestBatch > 0 ? FakeBatchServer(server: server) : nil, copies: schemas.map(store.copy),
            outbox: store, commands: store, archive: self, mode: mode, clock: clock)
    }

    /// Runs the real sync once, with a new engine.
    @discardableResult
    public func sync() async throws(AppError) -> SyncReport {
        try await DefaultSyncUseCase(engine: engine(), monitor: self).sync()
    }

    /// Runs a background sync, like the one that the shell runs while it waits at the prompt.
    @discardableResult
    public func syncInBackground() async throws(AppError) -> SyncReport {
        try await RequestOptions.$current.withValue(RequestOptions(isBackground: true)) { await capture(sync) }.get()
    }

    /// Counts as a request, so it uses up the server's next planned `Mishap`.
    public func ping() async throws(AppError) { try await server.arrive() }

    /// Adds the copy's confirmed records to `savedCopies`. No file is written.
    package func save(_ copy: any StoredCopy, of schema: Schema) throws -> String {
        var records: [AnyRecord] = []
        try copy.forEachConfirmedRecord { records.append($0) }
        saved.withLock { $0.append(records) }
        return "saved"
    }
}

/// A fake that starts with a number of unsent writes, and sends them all when it syncs.
public final class FakeSyncUseCase: SyncUseCase {
    /// Pauses or fails calls of `sync` and `ping`.
    public let behaviour = Behaviour()
    private let unsent: Mutex<Int>

    /// `unsent` is how many writes wait for the first sync that succeeds.
    public init(unsent: Int = 0) { self.unsent = Mutex(unsent) }

    /// If `behaviour` fails, the error is returned as the report's `problem`, and nothing is sent.
    public func sync() async -> SyncReport {
        do { try await behaviour.perform("sync") } catch { return SyncReport(problem: error) }
        var report = SyncReport()
        unsent.withLock { swap(&$0, &report.sent) }
        return report
    }

    /// Reports offline while the failure that is set on `behaviour` is an outage.
    public func status() -> SyncStatus {
        var status = SyncStatus(
            connectivity: Connectivity(isOnline: behaviour.failure?.isOutage != true, link: .loopback))
        status.unsent = unsent.withLock { $0 }
        status.canSend = status.unsent > 0
        return status
    }

    /// Succeeds unless `behaviour` says otherwise.
    public func ping() async throws(AppError) { try await behaviour.perform("ping") }

    /// Always throws `unsupported`.
    public func feed(of collection: String?, after cursor: String?) throws(AppError) -> (
        name: CollectionName, page: Page<Change>
    ) {
        throw .unsupported(.feed)
    }
}
