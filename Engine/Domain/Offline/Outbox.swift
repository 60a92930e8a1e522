public import StrataDomain

/// The right to send the outbox, which one task of one process holds at a time.
public protocol OutboxLock: Sendable {
    func release()
}

/// One account's unsent writes, for all its collections, in the same database as their stored copies.
///
/// Each call is atomic and, once it returns, on disk. Each throws `storage`, or `unauthorized` when no one is signed in.
public protocol Outbox: CommandLog, IDMap {
    /// Makes several calls one, also those to the stored copies: all of them take effect, or none.
    /// - Returns: What `work` returns.
    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value
    /// Waits until no one else is sending.
    /// - Returns: The right to send, until it is released.
    func lock() async throws(AppError) -> any OutboxLock

    /// - Returns: A queued entry, with a number that is higher than any used before.
    func enqueue(_ write: Write, key: String) throws(AppError) -> OutboxEntry
    func update(_ entries: [OutboxEntry]) throws(AppError)
    /// Changes only the state.
    /// - Returns: False, with nothing changed, if the entry has gone or has been given another key since it was read.
    func markUnknown(_ entry: OutboxEntry) throws(AppError) -> Bool
    func remove(_ numbers: [Int]) throws(AppError)
    /// Removes an entry that the server has. `saved` is nil after a delete.
    func finish(_ entry: OutboxEntry, savedAs saved: AnyRecord?) throws(AppError)
    /// - Returns: The entries in order, from this number on.
    func entries(from number: Int, limit: Int) throws(AppError) -> [OutboxEntry]
    /// - Returns: The first entries for one record, in order.
    func entries(for id: String, in collection: CollectionName, limit: Int) throws(AppError) -> [OutboxEntry]
    /// - Returns: The first entry for the same record as this one, unless that is this one.
    func firstEntry(before entry: OutboxEntry) throws(AppError) -> OutboxEntry?
    /// - Returns: The newest entry for one record.
    func lastEntry(for id: String, in collection: CollectionName) throws(AppError) -> OutboxEntry?
    /// - Returns: The number of entries, in any state.
    func count() throws(AppError) -> Int
    /// - Returns: The number of entries that have one of these numbers.
    func count(among numbers: ClosedRange<Int>) throws(AppError) -> Int
    /// - Returns: The numbers of a collection's entries, by what they do.
    func count(in collection: CollectionName) throws(AppError) -> (creates: Int, others: Int)
}

extension Outbox {
    /// Stores one entry in place of the one that has its number.
    public func update(_ entry: OutboxEntry) throws(AppError) { try update([entry]) }

    /// Removes one entry without noting it as sent.
    public func remove(_ number: Int) throws(AppError) { try remove([number]) }

    /// The first of these entries for which the condition holds.
    func firstEntry(among numbers: ClosedRange<Int>, where isWanted: (OutboxEntry) throws(AppError) -> Bool)
        throws(AppError) -> OutboxEntry?
    {
        var next = numbers.lowerBound
        while numbers.contains(next), case let some = try entries(from: next, limit: 256), let last = some.last {
            for entry in some where numbers.contains(entry.number) { if try isWanted(entry) { return entry } }
            next = last.number + 1
        }
        return nil
    }

    /// Visits these entries in order, in constant memory.
    package func forEachEntry(among numbers: ClosedRange<Int>, _ body: (OutboxEntry) throws(AppError) -> Void)
        throws(AppError)
    {
        _ = try firstEntry(among: numbers) { entry throws(AppError) in
            try body(entry)
            return false
        }
    }

    func hasEntries(among numbers: ClosedRange<Int>) throws(AppError) -> Bool {
        try entries(from: numbers.lowerBound, limit: 1).contains { numbers.contains($0.number) }
    }

    /// Nil if no entry has this number, as when it has left.
    public func entry(_ number: Int) throws(AppError) -> OutboxEntry? {
        try entries(from: number, limit: 1).first { $0.number == number }
    }

    /// The entries for this record, in order. By default, all of them.
    public func entries(for record: AnyRecord, limit: Int = .max) throws(AppError) -> [OutboxEntry] {
        try entries(for: record.id, in: record.schema.name, limit: limit)
    }

    /// The entry that must leave before this one: an earlier write to its record, or the create of one it refers to.
    package func entry(holdingUp entry: OutboxEntry) throws(AppError) -> OutboxEntry? {
        if !entry.write.isCreate, let first = try firstEntry(before: entry) { return first }
        for (_, target, id) in entry.write.mine?.references ?? [] where id.hasPrefix(AnyRecord.localPrefix) {
            if let create = try entries(for: id, in: target, limit: 1).first, create.number != entry.number {
                return create
            }
        }
        return nil
    }

    /// The records that a write refers to, or that its record did before it.
    package func referencedKeys(in write: Write) throws(AppError) -> Set<RecordKey> {
        Set(try (write.base.fields.referencedKeys + (write.mine?.referencedKeys ?? [])).map(currentKey))
    }

    /// Takes an entry out unsent. The later writes to its record no longer build on it.
    public func discard(_ entry: OutboxEntry) throws(AppError) { try discard([entry]) }

    /// Takes entries out unsent. They must be in the outbox's order.
    func discard(_ entries: [OutboxEntry]) throws(AppError) {
        try remove(entries.map(\.number))
        for entry in entries.reversed() {
            try rebaseWrites(after: entry, onto: entry.write.base, wasSaved: false)
        }
    }

    /// Points the later writes to a record at what `entry` has become. A server may tidy what it is sent, and taking
    /// its spelling keeps the user from being in conflict with themselves.
    func rebaseWrites(after entry: OutboxEntry, onto saved: AnyRecord, wasSaved: Bool = true) throws(AppError) {
        let earlier = entry.write
        let tidied = earlier.writtenFields.filter { saved.fields[$0] != earlier.mine?[$0] }
        guard !tidied.isEmpty || saved.id != earlier.base.id else { return }
        var rebased: [OutboxEntry] = []
        for var later in try entries(for: earlier.base) where later.number > entry.number {
            var base = later.write.base
            if base.id != saved.id {
                (base.id, base.createdAt, base.version) = (saved.id, saved.createdAt, saved.version)
            }
            // A value that was worked out from a discarded one keeps its base, and so ends in a conflict.
            let computed = wasSaved ? [] : later.write.notes.computedFields
            let following = tidied.filter { base.fields[$0] == earlier.mine?[$0] && !computed.contains($0.name) }
            base.fields = base.fields.taking(following, from: saved.fields)
            if !later.write.isDelete { later.write.mine = later.write.applied(to: base.fields) }
            later.write.base = base
            rebased.append(later)
        }
        try update(rebased)
    }
}
