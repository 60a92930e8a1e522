/// A lock that one task of one process holds at a time.
package protocol OutboxLock: Sendable {
    func release()
}

/// The unsent writes of all collections. They are in the same database as the stored copies.
///
/// Each call is atomic, and is on disk when it returns.
package protocol Outbox: IDMap {
    /// Makes several calls one transaction, including calls to the stored copies.
    func atomically<Value>(_ work: () throws -> Value) throws -> Value
    /// Waits until no one else is sending.
    /// - Returns: The right to send, until it is released.
    func lock() async throws -> any OutboxLock
    /// Whether another task or process is waiting in `lock()`.
    func isLockWanted() -> Bool

    /// - Returns: A queued entry, whose number is higher than any number that was used before.
    func enqueue(_ write: Write, key: String) throws -> OutboxEntry
    func update(_ entries: [OutboxEntry]) throws
    /// Changes only the entry's state.
    /// - Returns: False, with nothing changed, if the entry is gone or has got another key since it was read.
    func markUnknown(_ entry: OutboxEntry) throws -> Bool
    func remove(_ numbers: [Int]) throws

    /// - Returns: The entries in order, from this number on.
    func entries(from number: Int, limit: Int) throws -> [OutboxEntry]
    /// - Returns: The first entries for one record, in order.
    func entries(for id: String, in collection: CollectionName, limit: Int) throws -> [OutboxEntry]
    /// - Returns: The first entry for the same record, if that is earlier than this entry.
    func firstEntry(before entry: OutboxEntry) throws -> OutboxEntry?
    func lastEntry(for id: String, in collection: CollectionName) throws -> OutboxEntry?
    /// - Returns: The entries that are unknown, rejected or in conflict, in order.
    func entriesThatAreNotQueued() throws -> [OutboxEntry]
    func count(among numbers: ClosedRange<Int>) throws -> Int
    func count(in collection: CollectionName) throws -> (creates: Int, others: Int)
}

extension Outbox {
    package func update(_ entry: OutboxEntry) throws { try update([entry]) }
    package func remove(_ number: Int) throws { try remove([number]) }
    package func count() throws -> Int { try count(among: .everyEntry) }

    package func entry(_ number: Int) throws -> OutboxEntry? {
        try entries(from: number, limit: 1).first { $0.number == number }
    }

    package func entries(for record: AnyRecord, limit: Int = .max) throws -> [OutboxEntry] {
        try entries(for: record.id, in: record.schema.name, limit: limit)
    }

    /// The first entry with one of these numbers for which the condition holds.
    package func firstEntry(among numbers: ClosedRange<Int>, where isWanted: (OutboxEntry) throws -> Bool) throws
        -> OutboxEntry?
    {
        var next = numbers.lowerBound
        while numbers.contains(next), case let some = try entries(from: next, limit: 256), let last = some.last {
            if let found = try some.first(where: { try numbers.contains($0.number) && isWanted($0) }) { return found }
            next = last.number + 1
        }
        return nil
    }

    /// Visits these entries in order, in constant memory.
    package func forEachEntry(among numbers: ClosedRange<Int>, _ body: (OutboxEntry) throws -> Void) throws {
        _ = try firstEntry(among: numbers) { entry in
            try body(entry)
            return false
        }
    }

    /// The entry that must be sent before this one: an earlier write to the same record, or the create of a record that
    /// this one refers to.
    package func entry(blocking entry: OutboxEntry) throws -> OutboxEntry? {
        if !entry.write.isCreate, let first = try firstEntry(before: entry) { return first }
        for (_, target, id) in entry.write.mine?.references ?? [] where id.hasPrefix(AnyRecord.localPrefix) {
            if let create = try entries(for: id, in: target, limit: 1).first, create.number != entry.number {
                return create
            }
        }
        return nil
    }
}
