public import StrataSyncCore

/// Lets `Mishap.interrupt` cancel a whole command, and not only the task that makes the request.
public enum Interruption {
    /// What pressing Ctrl-C does. By default, it cancels the request's own task.
    @TaskLocal public static var pressControlC: @Sendable () -> Void = { withUnsafeCurrentTask { $0?.cancel() } }
}

/// An in-memory server for any collections. A test can make its network fail. `Failure` is the error type of its
/// client.
public actor InMemoryServer<Failure: Error & Equatable> {
    /// What goes wrong with a request. `plan` sets one for each of the next requests.
    public enum Mishap: Equatable, Sendable {
        case none
        /// The request does not arrive.
        case refuse(Failure)
        /// The write is saved, and its reply is lost.
        case loseReply
        /// The request is sent but lost, which the client cannot distinguish from a lost reply.
        case loseRequest
        /// A gateway refuses this request and all later ones, until `plan` is called again.
        case gateway(Failure)
        /// The user presses Ctrl-C just before this request is sent or, with `afterSaving`, after the write is saved
        /// but before its reply arrives.
        case interrupt(afterSaving: Bool)
        /// Each write in this request is rate limited. A batch reports that for each of its writes.
        case slowDown
        /// The token expires in the middle of a batch, so the later writes are refused.
        case expireToken(afterWrites: Int)
    }

    /// The ways in which a real server may differ from the reference API, besides its capabilities.
    public enum Quirk: Hashable, Sendable {
        /// Each collection counts its ids from 1, so item 5 and order 5 both exist.
        case integerIDs
        /// Records have no version and no times, so they can only be compared by their values.
        case noVersionsOrTimes
        /// Each version is an opaque tag, so versions cannot be ordered.
        case opaqueVersions
        /// The server's clock is this far ahead of the client's. A negative offset puts it behind.
        case clockOffset(seconds: Int)
        /// A record can be deleted while other records refer to it.
        case deletesRecordsInUse
        /// A deleted record is gone from the list and the feed, but can still be read by its id.
        case softDeletes
    }

    private struct Contents {
        var changes: [(number: Int, collection: CollectionName, change: Change)] = []
        var replies: [String: AnyRecord?] = [:]
        var lastID = 0
        var createdCounts: [CollectionName: Int] = [:]
        var softDeleted: [RecordKey: AnyRecord] = [:]
    }

    /// Every write that took effect, in order, with the record before it.
    public private(set) var applied: [(before: AnyRecord?, after: AnyRecord?)] = []
    /// How many requests have been made, including those that failed.
    public private(set) var requests = 0
    package nonisolated let guarantees: ServerGuarantees
    package nonisolated let hasFeed: Bool
    /// Whether a client may request filtered and sorted pages.
    package nonisolated let answersQueries: Bool
    private let failure: @Sendable (SyncError) -> Failure
    /// The most writes in one batch. With 0, the server has no route for batches.
    public nonisolated let largestBatch: Int
    /// Notifies its listeners of each change, and when the server goes down.
    public nonisolated let news = Broadcast()
    /// While the server is down, every request fails, and the planned mishaps stay unused.
    public private(set) var isDown = false
    private var contents = Contents()
    private var backup = Contents()
    private var mishaps: [Mishap] = []
    private var lastNumber = 0
    private var refusals: [String: Failure] = [:]
    private var ignoredFields: Set<String> = []
    private var fieldsNotInRows: Set<String> = []
    private var feedStart = 0
    private let started: Timestamp
    nonisolated let quirks: Set<Quirk>

    /// `records` are the server's first changes, in order. `failure` converts the server's own errors.
    package init(
        _ records: [AnyRecord], guarantees: ServerGuarantees, hasFeed: Bool, answersQueries: Bool = false,
        largestBatch: Int = 0,
        quirks: Set<Quirk> = [], failure: @escaping @Sendable (SyncError) -> Failure
    ) {
        var started = Timestamp.now.microseconds
        for case .clockOffset(let seconds) in quirks { started += seconds * 1_000_000 }
        self.started = Timestamp(microseconds: started)
        self.quirks = quirks
        self.largestBatch = largestBatch
        contents.changes = records.enumerated().map { ($0 + 1, $1.schema.name, .upsert($1)) }
        lastNumber = records.count
        self.guarantees = quirks.contains(.deletesRecordsInUse) ? guarantees : guarantees.union(.protectedReferences)
        self.hasFeed = hasFeed
        self.answersQueries = answersQueries
        self.failure = failure
    }

    /// The records that the server has now, oldest first. This does not count as a request.
    public func records(in collection: CollectionName) -> [AnyRecord] {
        contents.changes.filter { $0.collection == collection }.compactMap(\.change.record).sorted {
            ($0.createdAt, $0.id) < ($1.createdAt, $1.id)
        }
    }

    /// Sets what happens to the next requests: one mishap for each, in order.
    public func plan(_ mishaps: Mishap...) { self.mishaps = mishaps }

    /// Takes the server down, or brings it back. Both notify `news`.
    public func setDown(_ isDown: Bool) {
        self.isDown = isDown
        news.send()
    }

    /// Makes a write fail with `error` if a field of its record would equal `text`. Pass nil to stop that.
    public func failWrites(holding text: String, with error: Failure?) { refusals[text] = error }
    /// The server ignores this field in every write, and still reports success.
    public func ignore(_ field: String) { ignoredFields.insert(field) }

    /// Leaves this field out of lists and the feed. It is sent only when a single record is fetched.
    public func leaveOutOfRows(_ field: String) { fieldsNotInRows.insert(field) }

    /// The feed forgets every change so far.
    public func trimFeed() { feedStart = lastNumber }

    /// Saves the records, the replies to idempotency keys and the last id, for `restoreBackup`.
    public func makeBackup() { backup = contents }
    /// Restores what `makeBackup` saved. The feed still accepts later cursors, and reports no changes for them. Ids
    /// that were assigned after the backup are assigned again.
    public func restoreBackup() { contents = backup }

    /// Applies a change, as if another user had made it.
    public func put(_ change: Change, in collection: CollectionName) {
        lastNumber += 1
        if quirks.contains(.softDeletes), change.record == nil {
            contents.softDeleted[RecordKey(change.id, in: collection)] = try? current(change.id, in: collection)
        }
        contents.changes.removeAll { $0.change.id == change.id && $0.collection == collection }
        contents.changes.append((lastNumber, collection, change))
        news.send()
    }

    package func page(_ number: Int, size: Int, of collection: CollectionName) throws(Failure) -> Page<AnyRecord> {
        try arrive()
        let all = records(in: collection).map(asRow)
        return Page(
            Array(all.dropFirst((number - 1) * size).prefix(size)), number: number, size: size, totalCount: all.count)
    }

    package func record(_ id: String, in collection: CollectionName) throws(Failure) -> AnyRecord {
        try arrive()
        if let hidden = contents.softDeleted[RecordKey(id, in: collection)] { return hidden }
        return try current(id, in: collection)
    }

    package func feed(of collection: CollectionName, after cursor: String?, limit: Int) throws(Failure) -> Page<
        Change
    > {
        guard hasFeed else { throw failure(.noFeed) }
        try arrive()
        guard let start = Int(cursor ?? "0") else { throw failure(.invalid("after", .refusedByServer(nil))) }
        let later = contents.changes.filter { $0.number > max(start, feedStart) && $0.collection == collection }
        return Page(
            later.prefix(limit).map { $0.change.record.map { .upsert(asRow($0)) } ?? $0.change },
            next: .cursor(String(later.prefix(limit).last?.number ?? start)),
            hasMore: later.count > limit)
    }

    package func save(_ write: Write, key: String) throws(Failure) -> AnyRecord? {
        let mishap = try arrive(isWrite: true)
        if mishap == .loseRequest { throw failure(.outcomeUnknown(cause: .noAnswer())) }
        if mishap == .slowDown { throw failure(.rateLimited(retryAfter: nil)) }
        let saved = try applyOnce(write, key: key)
        try reply(despite: mishap)
        return saved
    }

    package func save(_ entries: [OutboxEntry]) throws(Failure) -> BatchOutcome<Failure> {
        let mishap = try arrive(isWrite: true)
        if mishap == .loseRequest { throw failure(.outcomeUnknown(cause: .noAnswer())) }
        guard entries.count <= largestBatch else { return .tooLarge }
        if mishap == .slowDown {
            return .answered(entries.map { _ in .failure(failure(.rateLimited(retryAfter: nil))) })
        }
        let answers = entries.enumerated().map { index, entry -> Result<AnyRecord?, Failure> in
            if case .expireToken(let count) = mishap, index >= count { return .failure(failure(.tokenRefused)) }
            return Result { () throws(Failure) in try applyOnce(entry.write, key: entry.key) }
        }
        try reply(despite: mishap)
        return .answered(answers)
    }

    private func reply(despite mishap: Mishap) throws(Failure) {
        if mishap == .loseReply { throw failure(.outcomeUnknown(cause: .noAnswer())) }
        if mishap == .interrupt(afterSaving: true) { throw failure(.outcomeUnknown(cause: .cancelled)) }
    }

    private func asRow(_ record: AnyRecord) -> AnyRecord {
        var row = record
        for field in fieldsNotInRows.compactMap(record.schema.field) { row.fields[field] = .unknown }
        return row
    }

    private func applyOnce(_ write: Write, key: String) throws(Failure) -> AnyRecord? {
        if contents.replies[key] == nil || !guarantees.contains(.idempotencyKeys) {
            contents.replies[key] = .some(try apply(write))
        }
        return contents.replies[key] ?? nil
    }

    private func apply(_ write: Write) throws(Failure) -> AnyRecord? {
        let schema = write.base.schema
        let before = write.isCreate ? nil : try current(write.base.id, in: schema.name)
        let hasVersions = !quirks.contains(.noVersionsOrTimes)
        // With no versions, the real client reads the record and compares its values just before it writes.
        let isCurrent =
            hasVersions
            ? before?.version == write.base.version && before?.versionTag == write.base.versionTag
            : before?.isSameVersion(as: write.base)
        guard write.isCreate || isCurrent == true else { throw failure(.stale) }
        var after: AnyRecord?
        if let mine = write.mine {
            var record = before ?? write.base
            record.id = before?.id ?? nextID(in: schema.name)
            record.fields = (before?.fields ?? FieldValues(schema, \.defaultValue)).taking(
                write.writtenFields.filter { !ignoredFields.contains($0.name) }, from: mine)
            record.version += 1
            record.updatedAt = Timestamp(microseconds: started.microseconds + 1_000_000 * lastNumber)
            record.createdAt = before?.createdAt ?? record.updatedAt
            if quirks.contains(.opaqueVersions) { (record.version, record.versionTag) = (1, uniqueID()) }
            if !hasVersions { (record.version, record.createdAt, record.updatedAt) = (1, .notGiven, .notGiven) }
            if let error = schema.fields.compactMap({ refusals[record.fields.text(of: $0)] }).first { throw error }
            for (field, target, id) in record.fields.references where (try? current(id, in: target)) == nil {
                throw failure(.invalid(field.name, .refusedByServer("There is no such record.")))
            }
            after = record
        } else if !quirks.contains(.deletesRecordsInUse), isInUse(write.base.key) {
            throw failure(.stale)
        }
        put(after.map(Change.upsert) ?? .delete(id: write.base.id), in: schema.name)
        applied.append((before, after))
        contents.lastID += 1
        if write.isCreate { contents.createdCounts[schema.name, default: 0] += 1 }
        return after
    }

    private func nextID(in collection: CollectionName) -> String {
        quirks.contains(.integerIDs)
            ? "\(contents.createdCounts[collection, default: 0] + 1)" : "s\(contents.lastID + 1)"
    }

    private func isInUse(_ key: RecordKey) -> Bool {
        contents.changes.contains { $0.change.record?.fields.referencedKeys.contains(key) == true }
    }

    /// Counts a request, and applies the next planned mishap. It throws if the request fails here, and otherwise
    /// returns the mishap.
    @discardableResult
    public func arrive(isWrite: Bool = false) throws(Failure) -> Mishap {
        requests += 1
        if Task.isCancelled { throw failure(.cancelled) }
        if isDown { throw failure(.unreachable()) }
        let mishap = mishaps.isEmpty ? .none : mishaps.removeFirst()
        switch mishap {
        case .refuse(let error): throw error
        case .interrupt(let afterSaving):
            Interruption.pressControlC()
            guard afterSaving, isWrite else { throw failure(.cancelled) }
            return mishap
        case .gateway(let error):
            mishaps = [mishap]
            throw error
        case .loseReply where !isWrite, .loseRequest where !isWrite: throw failure(.noAnswer())
        default: return mishap
        }
    }

    private func current(_ id: String, in collection: CollectionName) throws(Failure) -> AnyRecord {
        guard
            let record = contents.changes.first(where: { $0.change.id == id && $0.collection == collection })?.change
                .record
        else {
            throw failure(.notFound(.record(collection.singular, id: id)))
        }
        return record
    }
}
