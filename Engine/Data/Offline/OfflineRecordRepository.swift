package import EngineDomain
import EngineSync
import Synchronization

/// Adds offline support to a remote repository, behind the same protocol. Reads update the stored copy, or are answered
/// from it when the offline mode allows. Writes go through the outbox; see OfflineWrites.swift.
package final class OfflineRecordRepository: RecordRepository {
    let engine: SyncEngine
    let collection: LocalCollection
    private let remote: any RemoteRecords
    /// The record that `baseForWrite` has just fetched. A write that is based on it does not need to fetch it again.
    let justFetched = Mutex<AnyRecord?>(nil)
    var copy: any StoredCopy { collection.copy }
    var outbox: any Outbox { engine.outbox }
    var writer: OutboxWriter { engine.core.writer }
    private var fetcher: RecordFetcher { get throws { try engine.core.puller.fetcher(for: schema.name) } }

    private init(_ collection: LocalCollection, remote: any RemoteRecords, in engine: SyncEngine) {
        self.engine = engine
        self.collection = collection
        self.remote = remote
    }

    /// One repository for each of the engine's collections.
    package static func all(in engine: SyncEngine) -> [OfflineRecordRepository] {
        zip(engine.store.collections, engine.remotes).map { OfflineRecordRepository($0, remote: $1, in: engine) }
    }

    package var schema: Schema { collection.schema }

    package func changes() -> AsyncStream<Void> { copy.changes() }

    package func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<
        Page<AnyRecord>
    > {
        try await syncingAsync {
            if engine.mode == .always {
                return Snapshot(try storedPage(of: query, at: position), from: try copy.state().source)
            }
            // Use the stored copy if there are unsent writes, because only the copy knows where they belong in a list.
            // Use it also when all records are wanted, because the server's pages can shift while they are fetched.
            // `try?` hides nothing: if the outbox cannot be read, storing the answer fails too, and that error is
            // reported.
            let hasUnsent = ((try? outbox.count()) ?? 0) > 0
            guard !hasUnsent, query.pageSize != nil, let page = try await serversPage(of: query, at: position) else {
                try await refreshCopies(for: query)
                return Snapshot(try storedPage(of: query, at: position))
            }
            do { try fetcher.cache(page.elements) } catch {
                return Snapshot(page, storageProblem: AppError(mapping: error))
            }
            return Snapshot(page)
        }
    }

    /// Nil if the server cannot answer this query.
    private func serversPage(of query: RecordQuery, at position: PagePosition) async throws -> Page<
        AnyRecord
    >? {
        guard remote.capabilities.contains(.queries), query.isSimple else {
            return try await remote.plainPage(position.number ?? 1, of: query)
        }
        return try await remote.page(of: try outbox.withCurrentIDs(query), at: position).value
    }

    /// Also refreshes each collection that the query sorts by, because a sort by a reference uses that collection's
    /// titles.
    private func refreshCopies(for query: RecordQuery) async throws {
        try await refresh(schema.name)
        for case let target? in query.sorts.map(\.field.target) where target != schema.name {
            try await refresh(target)
        }
    }

    private func refresh(_ name: CollectionName) async throws {
        try await engine.core.refreshAsLongJob(name)
    }

    package func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        try await syncingAsync {
            engine.mode == .always ? try storedRecord(withID: id) : try await freshRecord(withID: id)
        }
    }

    package func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try await syncingAsync {
            if engine.mode != .always { try await refreshCopies(for: query) }
            try copy.requireEveryRecord()
            let query = try outbox.withCurrentIDs(query)
            let stream = RecordStream { [copy] body throws(AppError) in
                try syncing {
                    try copy.forEachRecord(of: query) { record in
                        if Task.isCancelled { throw AppError.cancelled }
                        body(record)
                    }
                }
            }
            return Snapshot(stream, from: engine.mode == .always ? try copy.state().source : .server)
        }
    }

    package func manyRecords(withIDs ids: Set<String>) async throws(AppError) -> [AnyRecord] {
        try await syncingAsync {
            if engine.mode != .always { try await refresh(schema.name) }
            return try ids.map { id in try copy.record(withID: id) }.compactMap { $0 }
        }
    }

    package func cachedPage(of query: RecordQuery, at position: PagePosition) -> Snapshot<Page<AnyRecord>>? {
        guard engine.mode == .whenUnreachable, let state = try? copy.state(), state.asOf != nil else { return nil }
        return try? Snapshot(storedPage(of: query, at: position), from: state.source)
    }

    package func cachedRecord(withID id: String) -> Snapshot<AnyRecord>? {
        engine.mode == .never ? nil : try? storedRecord(withID: id)
    }

    /// Stores a record after a picture upload. The upload bypassed the outbox, so it is logged as a command that cannot
    /// be undone; otherwise `undo` would revert an earlier command. If the record cannot be stored now, the next sync
    /// fetches it.
    package func cache(_ record: AnyRecord) {
        try? engine.commands.logCommand(.irreversible("image upload"))
        try? fetcher.cache([record.withAbsentAsEmpty])
    }

    package func otherFields() -> [String] { (try? copy.state().otherFields) ?? [] }

    package func cachedID(for text: String) -> String? {
        var resolver = ReferenceResolver(collection, in: engine)
        return try? resolver.resolve(text).get()
    }

    /// Refreshes the stored copy before it resolves titles, because a title may now belong to another record.
    package func resolve(_ texts: [String]) async throws(AppError) -> [ReferenceResolver.Resolution] {
        try await syncingAsync {
            var resolver = ReferenceResolver(collection, in: engine)
            var unknown: [String] = []
            for text in texts where try resolver.id(text) == nil { unknown.append(text) }
            guard !unknown.isEmpty, engine.mode != .always else { return try resolver.resolve(texts) }
            do {
                // Filling the copy is slow, so if there are only a few texts, first ask the server whether they are
                // ids.
                if try !copy.state().isComplete, unknown.count <= 32, try await areIDs(unknown) {
                    return try texts.map { text in .success(try resolver.id(text) ?? text) }
                }
                try await refresh(schema.name)
            } catch {
                // If the server is unreachable, use the stored copy as in offline mode. The write is then queued.
                guard AppError(mapping: error).meansNoServer, engine.mode == .whenUnreachable,
                    let found = try? resolver.resolve(texts),
                    unknown.allSatisfy({ (try? resolver.resolve($0).get()) != nil })
                else { throw error }
                return found
            }
            return try resolver.resolve(texts)
        }
    }

    private func areIDs(_ texts: [String]) async throws -> Bool {
        for text in texts where try await !isID(text) { return false }
        return true
    }

    private func isID(_ text: String) async throws -> Bool {
        guard !text.contains(where: \.isSpace), text != ".", text != ".." else { return false }
        do { return try await fetcher.fetch(text) != nil } catch SyncError.unreadableField { return true } catch let
            error as SyncError where error.isRefusal
        { return false }
    }

    package func baseForWrite(to id: String) async throws(AppError) -> AnyRecord {
        try await syncingAsync {
            // Return the base of an unsent delete, so that the user can repeat that delete.
            if let last = lastUnsentWrite(to: id)?.write, last.isDelete { return last.base }
            if engine.mode == .always { return try storedRecord(withID: id).value }
            do {
                do {
                    let record = try await freshRecord(withID: id).value
                    justFetched.withLock { $0 = record }
                    return record
                } catch let error as AppError where error.isRefusal {
                    try await fetcher.confirmThatTheAPIAnswers()
                    throw error
                }
            } catch {
                guard AppError(mapping: error).isOutage, let stored = cachedRecord(withID: id) else { throw error }
                return stored.value
            }
        }
    }

    /// `try?` hides nothing: if the outbox cannot be read, the next write to the store fails too, and that error is
    /// reported.
    func lastUnsentWrite(to id: String) -> OutboxEntry? {
        try? outbox.lastEntry(for: outbox.currentID(for: id), in: schema.name)
    }

    /// All unsent writes to a record. Read errors are ignored for the same reason as in `lastUnsentWrite`.
    func unsentWrites(to id: String) -> [OutboxEntry] {
        (try? outbox.entries(for: outbox.currentID(for: id), in: schema.name, limit: .max)) ?? []
    }

    /// Fetches the server's record, and applies any unsent writes to it.
    ///
    /// A 404 does not remove the stored record: a proxy can answer 404 too, and the feed would never send the record
    /// again.
    private func freshRecord(withID typed: String) async throws -> Snapshot<AnyRecord> {
        let meant = (try? outbox.current(RecordIdentity(typed))) ?? RecordIdentity(typed)
        let id = meant.id
        let unsent = unsentWrites(to: id)
        var confirmed: AnyRecord?
        var problem: AppError?
        if unsent.first?.write.isCreate != true {
            let before = try? copy.confirmedRecord(withID: id)
            let fresh = try await remote.record(withID: id).value
            do { try fetcher.cache(fresh, inPlaceOf: before) } catch { problem = AppError(mapping: error) }
            guard meant.matches(fresh) else { throw notFound(typed) }
            confirmed = fresh.withAbsentAsEmpty
        }
        guard let record = OutboxEntry.overlay(unsent, on: confirmed) else { throw notFound(typed) }
        return Snapshot(record, storageProblem: problem)
    }

    private func storedRecord(withID typed: String) throws -> Snapshot<AnyRecord> {
        let meant = try outbox.current(RecordIdentity(typed))
        let id = meant.id
        let state = try copy.state()
        if let record = try copy.record(withID: id), meant.matches(record) {
            return Snapshot(record, from: state.source)
        }
        if let row = try copy.unreadableRows().first(where: { $0.id == id }) {
            throw AppError.engine(.unreadableRows([row]))
        }
        throw state.isComplete || !unsentWrites(to: id).isEmpty
            ? notFound(typed) : AppError.engine(.notStored)
    }

    private func storedPage(of query: RecordQuery, at position: PagePosition) throws -> Page<AnyRecord> {
        if query.pageSize == nil { try copy.requireEveryRecord() }
        var page = try copy.page(position.number ?? 1, of: try outbox.withCurrentIDs(query))
        Trace.record("repository", "the stored copy", line: #line - 1)
        page.unreadable = try copy.unreadableRows()
        return page
    }

    func notFound(_ id: String) -> AppError { .notFound(.record(schema.name.singular, id: id)) }
}
