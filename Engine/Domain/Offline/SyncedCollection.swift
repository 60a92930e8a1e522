public import StrataDomain

/// A collection on a server, with what a sync needs from it.
public protocol RecordServer: RecordRepository {
    var capabilities: Set<Capability> { get }
    /// As `save`, but it does not look into a conflict, which the engine does for itself.
    /// - Returns: The record as it was saved.
    /// - Throws: What `save` does, with `conflict(.refused)` for any conflict.
    func send(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues>
    /// - Returns: Each record's latest change, oldest first.
    /// - Throws: `invalidInput` for a cursor that the server does not know, or `unsupported` if it has no feed.
    func feed(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change>
    /// - Returns: False if sending an unknown create again could bring back a record that someone has deleted since.
    /// - Throws: An outage.
    func canResendCreate(key: String) async throws(AppError) -> Bool
}

/// One collection in both its places: the server, and the stored copy.
public struct SyncedCollection: Sendable {
    /// The collection on the server, with nothing stored in between.
    public let server: any RecordServer
    /// Its records on this machine.
    public let copy: any StoredCopy
    /// The account's one outbox, which all its collections share.
    public let outbox: any Outbox
    let archive: any CopyArchive
    let activity: (any EngineObserver)?
    /// The account's other collections. A restore takes them all back together.
    fileprivate var otherCopies: [(schema: Schema, copy: any StoredCopy)] = []

    /// `archive` keeps the old copy when the server is found to have gone back.
    public init(
        server: any RecordServer, copy: any StoredCopy, outbox: any Outbox, archive: any CopyArchive,
        activity: (any EngineObserver)? = nil
    ) {
        self.server = server
        self.copy = copy
        self.outbox = outbox
        self.archive = archive
        self.activity = activity
    }

    /// The collection's table, as its server has it.
    public var schema: Schema { server.schema }

    /// Stores records that a read brought.
    public func cache(_ records: [AnyRecord]) throws(AppError) {
        try outbox.atomically { () throws(AppError) in
            try copy.apply(records.map(Change.upsert))
            try copy.markStarted()
        }
    }

    /// Stores a record that was fetched by itself. `before` is what the copy held when the request left. The answer is
    /// later than that, so it wins, and if it is an earlier state then the server has gone back.
    public func cache(_ fresh: AnyRecord, inPlaceOf before: AnyRecord?) throws(AppError) {
        let fresh = fresh.withAbsentAsEmpty
        try outbox.atomically { () throws(AppError) in
            try copy.updateState { $0.otherFields = Set($0.otherFields + fresh.otherFields).sorted() }
            guard let before, try copy.confirmedRecord(withID: fresh.id) == before else { return try cache([fresh]) }
            let wentBack =
                server.capabilities.contains(.versions) ? fresh.contradicts(before) : fresh.version < before.version
            if wentBack || !fresh.identity.matches(before) { try noteRestore() }
            try copy.overwrite(.upsert(fresh))
        }
    }

    /// Fetches and stores one record. Returns nil if the API itself says that there is none.
    public func reread(_ id: String) async throws(AppError) -> AnyRecord? { try await fetch(id)?.withAbsentAsEmpty }

    /// As `reread`, but it returns the record as the server sent it.
    func fetch(_ id: String) async throws(AppError) -> AnyRecord? {
        let before = try copy.confirmedRecord(withID: id)
        let fresh: AnyRecord
        do { fresh = try await server.record(withID: id).value } catch {
            guard error.isRefusal else { throw error }
            try await confirmThatTheAPIAnswers()
            guard case .notFound = error else { throw error }
            return nil
        }
        try cache(fresh, inPlaceOf: before)
        return fresh
    }

    /// A refusal's body does not tell who sent it. It is believed only if the list answers readably right afterwards.
    public func confirmThatTheAPIAnswers() async throws(AppError) {
        do { _ = try await listedCount() } catch {
            if case .decoding = error { throw .server(.intercepted) }
            throw error.isRefusal ? .server(.intercepted) : error
        }
    }

    func listedCount() async throws(AppError) -> Int? {
        try await server.page(of: RecordQuery(pageSize: 1), at: .number(1)).value.totalCount
    }

    /// The old copies may be the last of what the server has lost, so they are saved before anything replaces them.
    func noteRestore() throws(AppError) {
        var paths: [String] = []
        try outbox.atomically { () throws(AppError) in
            guard try !copy.state().mustRestart else { return }
            for (schema, copy) in [(schema, copy)] + otherCopies where try !copy.state().mustRestart {
                if try copy.newestConfirmedRecord() != nil { paths.append(try archive.save(copy, of: schema)) }
                try copy.updateState {
                    $0.mustRestart = true
                    $0.restores += 1
                }
            }
        }
        if !paths.isEmpty { activity?.observe(.serverWentBack(savedCopies: paths)) }
    }
}

/// Everything of one account that is kept in step with the server: its collections, and their one outbox.
public struct SyncEngine: Sendable {
    /// In the order given. The first is the one meant when none is named.
    public let collections: [SyncedCollection]
    /// The unsent writes of all the collections.
    public let outbox: any Outbox
    /// When the stored copies may stand in for the server, and writes may wait.
    public let mode: OfflineMode
    /// What carries the outbox's entries to the server.
    public let sending: any Sending
    package let batches: (any BatchServer)?
    package let clock: any Clock<Duration>
    package let activity: (any EngineObserver)?

    /// Tells each collection of the others, so that a restore which one notices takes them all back.
    public init(
        collections: [SyncedCollection], outbox: any Outbox, mode: OfflineMode, sending: any Sending,
        batches: (any BatchServer)? = nil,
        activity: (any EngineObserver)? = nil, clock: any Clock<Duration> = ContinuousClock()
    ) {
        self.clock = clock
        self.sending = sending
        self.batches = batches
        self.collections = collections.map { collection in
            var collection = collection
            collection.otherCopies = collections.filter { $0.schema != collection.schema }.map { ($0.schema, $0.copy) }
            return collection
        }
        self.outbox = outbox
        self.mode = mode
        self.activity = activity
    }

    /// The collection with this plural name or, with nil, the first.
    public func collection(_ name: String?) throws(AppError) -> SyncedCollection {
        guard let found = collections.first(where: { name == nil || $0.schema.name.plural == name }) else {
            throw .invalid("collection", .notOneOf(collections.map(\.schema.name.plural)))
        }
        return found
    }

    /// Whether the entry waits for the user, given what its collection's server can do.
    public func isParked(_ entry: OutboxEntry) -> Bool {
        entry.isParked(on: collections.first { $0.schema.name == entry.collection }?.server.capabilities ?? [])
    }
}
