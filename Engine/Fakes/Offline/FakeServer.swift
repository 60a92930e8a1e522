public import EngineDomain
public import StrataDomain
public import StrataShopDomain

/// The reference API's rules for any collections, in memory, with a network that can be told to fail.
public actor FakeServer {
    /// What goes wrong with a request. `plan` lines them up.
    public enum Mishap: Equatable, Sendable {
        case none
        /// The request does not arrive.
        case refuse(AppError)
        /// The write is saved, and its reply is lost.
        case loseReply
        /// The request is lost after it has left, so the client cannot tell this from a lost reply.
        case loseRequest
        /// A gateway refuses this request and all later ones, until the next plan.
        case gateway(AppError)
        /// The user presses Ctrl-C as this request is about to leave or, with `afterSaving`, before its reply comes.
        case interrupt(afterSaving: Bool)
        /// Each write in this request is told to slow down, which a batch tells for each of its parts.
        case slowDown
        /// The token expires in the middle of a batch, whose later parts are refused.
        case expireToken(afterWrites: Int)
    }

    /// The ways in which a real server may differ from the reference API, besides its capabilities.
    public enum Quirk: Hashable, Sendable {
        /// Each collection counts its ids from 1, so item 5 and order 5 both exist.
        case integerIDs
        /// Records have no version and no times, so they can only be compared by their values.
        case noVersionsOrTimes
        /// The server's clock is this far ahead of the client's. A negative offset puts it behind.
        case clockOffset(seconds: Int)
        /// A record can be deleted while other records refer to it.
        case deletesRecordsInUse
        /// A deleted record leaves the list and the feed, but can still be read by its id.
        case softDeletes
    }

    private struct Contents {
        var changes: [(number: Int, collection: CollectionName, change: Change)] = []
        var replies: [String: AnyRecord?] = [:]
        var lastID = 0
        var createdCounts: [CollectionName: Int] = [:]
        var softDeleted: [RecordKey: AnyRecord] = [:]
    }

    /// What `Mishap.interrupt` does. It must cancel the whole command, of which a request may be only one task.
    @TaskLocal public static var pressControlC: @Sendable () -> Void = { withUnsafeCurrentTask { $0?.cancel() } }

    private static let lost = AppError.outcomeUnknown(cause: .networkUnavailable(.connectionLost))
    /// What a request throws while the server is down.
    public static let outage = AppError.networkUnavailable(.refused)
    /// Every write that took effect, in order, with the record before it.
    public private(set) var applied: [(before: AnyRecord?, after: AnyRecord?)] = []
    /// How many have been tried, those that failed too.
    public private(set) var requests = 0
    /// Without `feed` it refuses the feed, and without `idempotencyKeys` it applies a repeated write again.
    public nonisolated let capabilities: Set<Capability>
    /// With 0, it has no route for batches.
    public nonisolated let largestBatch: Int
    /// Speaks for each change, and when the server goes down.
    public nonisolated let news = Broadcast()
    /// While it is, every request fails, and planned mishaps wait.
    public private(set) var isDown = false
    private var contents = Contents()
    private var backup = Contents()
    private var mishaps: [Mishap] = []
    private var lastNumber = 0
    private var refusals: [String: AppError] = [:]
    private var ignoredFields: Set<String> = []
    private var fieldsNotInRows: Set<String> = []
    private var feedStart = 0
    private let started: Timestamp
    nonisolated let quirks: Set<Quirk>

    /// `items` are its first changes, in order. By default it takes no batches.
    public init(
        _ items: [ItemRecord] = [], capabilities: Set<Capability> = [.queries, .feed, .idempotencyKeys, .versions],
        largestBatch: Int = 0, quirks: Set<Quirk> = []
    ) {
        var started = Timestamp.now.microseconds
        for case .clockOffset(let seconds) in quirks { started += seconds * 1_000_000 }
        self.started = Timestamp(microseconds: started)
        self.quirks = quirks
        self.largestBatch = largestBatch
        contents.changes = items.enumerated().map { ($0 + 1, ItemFields.collection, .upsert($1.erased)) }
        lastNumber = items.count
        self.capabilities = capabilities
    }

    /// The items that it has now, the oldest first.
    public var items: [ItemRecord] { records(in: ItemFields.collection).map(ItemRecord.init) }

    /// What it has now, the oldest first. This does not count as a request.
    public func records(in collection: CollectionName) -> [AnyRecord] {
        contents.changes.filter { $0.collection == collection }.compactMap(\.change.record).sorted {
            ($0.createdAt, $0.id) < ($1.createdAt, $1.id)
        }
    }

    /// What happens to the next requests, in turn.
    public func plan(_ mishaps: Mishap...) { self.mishaps = mishaps }

    /// Takes it down or brings it back. `news` speaks either way.
    public func setDown(_ isDown: Bool) {
        self.isDown = isDown
        news.send()
    }

    /// A write that holds this text fails so, every time.
    public func failWrites(holding text: String, with error: AppError?) { refusals[text] = error }
    /// A write's value for this field is passed over, and the answer is a success.
    public func ignore(_ field: String) { ignoredFields.insert(field) }

    /// Only a record that is read by itself has this field.
    public func leaveOutOfRows(_ field: String) { fieldsNotInRows.insert(field) }

    /// The feed forgets every change so far.
    public func trimFeed() { feedStart = lastNumber }

    /// Keeps the records, the replies to keys and the last id, for `restoreBackup`.
    public func makeBackup() { backup = contents }
    /// The feed goes on accepting later cursors, and has no news for them. Later ids are given out again.
    public func restoreBackup() { contents = backup }

    /// A change by someone else.
    public func put(_ change: Change, in collection: CollectionName = ItemFields.collection) {
        lastNumber += 1
        if quirks.contains(.softDeletes), change.record == nil {
            contents.softDeleted[RecordKey(change.id, in: collection)] = try? current(change.id, in: collection)
        }
        contents.changes.removeAll { $0.change.id == change.id && $0.collection == collection }
        contents.changes.append((lastNumber, collection, change))
        news.send()
    }

    /// An item that someone else has added or changed. It is stored as it is, version and all.
    public func put(_ item: ItemRecord) { put(.upsert(item.erased)) }

    func page(_ number: Int, size: Int, of collection: CollectionName) throws(AppError) -> Page<AnyRecord> {
        try arrive()
        let all = records(in: collection).map(asRow)
        return Page(
            Array(all.dropFirst((number - 1) * size).prefix(size)), number: number, size: size, totalCount: all.count)
    }

    func record(_ id: String, in collection: CollectionName) throws(AppError) -> AnyRecord {
        try arrive()
        if let hidden = contents.softDeleted[RecordKey(id, in: collection)] { return hidden }
        return try current(id, in: collection)
    }

    func feed(of collection: CollectionName, after cursor: String?, limit: Int) throws(AppError) -> Page<
        Change
    > {
        try arrive()
        guard let start = Int(cursor ?? "0") else { throw .invalid("after", .refusedByServer(nil)) }
        let later = contents.changes.filter { $0.number > max(start, feedStart) && $0.collection == collection }
        return Page(
            later.prefix(limit).map { $0.change.record.map { .upsert(asRow($0)) } ?? $0.change },
            next: .cursor(String(later.prefix(limit).last?.number ?? start)),
            hasMore: later.count > limit)
    }

    func save(_ write: Write, key: String) throws(AppError) -> AnyRecord? {
        let mishap = try arrive(isWrite: true)
        if mishap == .loseRequest { throw Self.lost }
        if mishap == .slowDown { throw .rateLimited(retryAfter: nil) }
        let saved = try applyOnce(write, key: key)
        try reply(despite: mishap)
        return saved
    }

    func save(_ entries: [OutboxEntry]) throws(AppError) -> BatchOutcome {
        let mishap = try arrive(isWrite: true)
        if mishap == .loseRequest { throw Self.lost }
        guard entries.count <= largestBatch else { return .tooLarge }
        if mishap == .slowDown { return .answered(entries.map { _ in .failure(.rateLimited(retryAfter: nil)) }) }
        let answers = entries.enumerated().map { index, entry -> Result<AnyRecord?, AppError> in
            if case .expireToken(let count) = mishap, index >= count { return .failure(.unauthorized(.refused)) }
            return Result { () throws(AppError) in try applyOnce(entry.write, key: entry.key) }
        }
        try reply(despite: mishap)
        return .answered(answers)
    }

    private func reply(despite mishap: Mishap) throws(AppError) {
        if mishap == .loseReply { throw Self.lost }
        if mishap == .interrupt(afterSaving: true) { throw .outcomeUnknown(cause: .cancelled) }
    }

    private func asRow(_ record: AnyRecord) -> AnyRecord {
        var row = record
        for field in fieldsNotInRows.compactMap(record.schema.field) { row.fields[field] = .unknown }
        return row
    }

    private func applyOnce(_ write: Write, key: String) throws(AppError) -> AnyRecord? {
        if contents.replies[key] == nil || !capabilities.contains(.idempotencyKeys) {
            contents.replies[key] = .some(try apply(write))
        }
        return contents.replies[key] ?? nil
    }

    private func apply(_ write: Write) throws(AppError) -> AnyRecord? {
        let schema = write.base.schema
        let before = write.isCreate ? nil : try current(write.base.id, in: schema.name)
        let hasVersions = !quirks.contains(.noVersionsOrTimes)
        // With no versions, the real client reads the record and compares its values just before it writes.
        let isCurrent = hasVersions ? before?.version == write.base.version : before?.isSameVersion(as: write.base)
        guard write.isCreate || isCurrent == true else { throw .conflict(.refused) }
        var after: AnyRecord?
        if let mine = write.mine {
            var record = before ?? write.base
            record.id = before?.id ?? nextID(in: schema.name)
            record.fields = (before?.fields ?? FieldValues(schema, \.defaultValue)).taking(
                write.writtenFields.filter { !ignoredFields.contains($0.name) }, from: mine)
            record.version += 1
            record.updatedAt = Timestamp(microseconds: started.microseconds + 1_000_000 * lastNumber)
            record.createdAt = before?.createdAt ?? record.updatedAt
            if !hasVersions { (record.version, record.createdAt, record.updatedAt) = (1, .notGiven, .notGiven) }
            if let error = schema.fields.compactMap({ refusals[record.fields.text(of: $0)] }).first { throw error }
            for (field, target, id) in record.fields.references where (try? current(id, in: target)) == nil {
                throw .invalid(field.name, .refusedByServer("There is no such record."))
            }
            after = record
        } else if !quirks.contains(.deletesRecordsInUse), isInUse(write.base.key) {
            throw .conflict(.refused)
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

    /// Counts a request and takes its mishap. It throws if the request fails here, and otherwise returns the mishap.
    @discardableResult
    public func arrive(isWrite: Bool = false) throws(AppError) -> Mishap {
        requests += 1
        if Task.isCancelled { throw .cancelled }
        if isDown { throw Self.outage }
        let mishap = mishaps.isEmpty ? .none : mishaps.removeFirst()
        switch mishap {
        case .refuse(let error): throw error
        case .interrupt(let afterSaving):
            Self.pressControlC()
            guard afterSaving, isWrite else { throw .cancelled }
            return mishap
        case .gateway(let error):
            mishaps = [mishap]
            throw error
        case .loseReply where !isWrite, .loseRequest where !isWrite: throw .networkUnavailable(.connectionLost)
        default: return mishap
        }
    }

    private func current(_ id: String, in collection: CollectionName) throws(AppError) -> AnyRecord {
        guard
            let record = contents.changes.first(where: { $0.change.id == id && $0.collection == collection })?.change
                .record
        else {
            throw .notFound(.record(collection.singular, id: id))
        }
        return record
    }
}
