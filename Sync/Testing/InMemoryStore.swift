import Foundation
package import StrataSyncCore

/// An outbox and its stored copies, in memory. `StoreContract` tests that it behaves like the SQLite store.
///
/// It is `@unchecked Sendable` because transactions nest, which needs a recursive lock.
package final class InMemoryStore: Outbox, @unchecked Sendable {
    struct Copy {
        var state = CopyState()
        var records: [String: AnyRecord] = [:]
        /// For each record, the value of `marker` when it was stored. `marker` increases with every stored change.
        var storedAt: [String: Int] = [:]
        var marker = 0
        var deleted: Set<String> = []
        var rechecks: [String: Recheck] = [:]
    }

    struct State {
        var copies: [CollectionName: Copy] = [:]
        var ids: [String: (record: RecordIdentity, collection: CollectionName)] = [:]
        var entries: [OutboxEntry] = []
        var lastNumber = 0
        var attachment: Any?
        /// For each create that has been sent, the ids that its collection's copy had at that moment.
        var idsBeforeSending: [Int: Set<String>] = [:]
        var successors: [RecordKey: [Successor]] = [:]
    }

    package struct Lock: OutboxLock {
        private let onRelease: @Sendable () -> Void

        package init(onRelease: @escaping @Sendable () -> Void = {}) { self.onRelease = onRelease }

        package func release() { onRelease() }
    }

    /// How many more commits succeed before the disk is full.
    package var commitsLeft = Int.max
    let changes = Broadcast()
    private let access = NSRecursiveLock()
    private var state = State()
    private var depth = 0

    private let fullDisk: any Error

    /// - Parameter fullDisk: What a commit throws when `commitsLeft` is 0.
    package init(fullDisk: any Error = FullDisk()) { self.fullDisk = fullDisk }

    package struct FullDisk: Error { package init() {} }

    /// The whole outbox, in order.
    package var entries: [OutboxEntry] { read(\.entries) }

    package func copy(of schema: Schema) -> any StoredCopy { InMemoryCopy(store: self, name: schema.name) }

    package func atomically<Value>(_ work: () throws -> Value) throws -> Value {
        access.lock()
        depth += 1
        defer {
            depth -= 1
            access.unlock()
        }
        let before = state
        do {
            let value = try work()
            guard depth > 1 || commitsLeft > 0 else { throw fullDisk }
            guard depth == 1 else { return value }
            commitsLeft -= 1
            let hasNewRecords = state.copies.contains { $1.records != before.copies[$0]?.records ?? [:] }
            if hasNewRecords || state.entries != before.entries { changes.send() }
            return value
        } catch {
            state = before
            throw error
        }
    }

    /// Gives access to a value that the caller keeps in this store. A failed transaction also undoes the changes to
    /// this value.
    package func withAttachment<Attachment, Value>(default initial: Attachment, _ work: (inout Attachment) -> Value)
        -> Value
    {
        access.withLock {
            var attachment = state.attachment as? Attachment ?? initial
            defer { state.attachment = attachment }
            return work(&attachment)
        }
    }

    func read<Value>(_ work: (State) -> Value) -> Value { access.withLock { work(state) } }
    func write<Value>(_ work: (inout State) -> Value) throws -> Value { try atomically { work(&state) } }

    package func lock() -> any OutboxLock { Lock() }
    package func isLockWanted() -> Bool { false }

    package func enqueue(_ new: Write, key: String) throws -> OutboxEntry {
        try write { state in
            state.lastNumber += 1
            let entry = OutboxEntry(number: state.lastNumber, write: new, key: key, state: .queued)
            state.entries.append(entry)
            return entry
        }
    }

    package func update(_ changed: [OutboxEntry]) throws {
        try write { $0.entries = $0.entries.map { old in changed.first { $0.number == old.number } ?? old } }
    }

    package func markUnknown(_ entry: OutboxEntry) throws -> Bool {
        guard var stored = try self.entry(entry.number), stored.key == entry.key else { return false }
        if stored.write.isCreate, stored.state != .unknown {
            try write { $0.idsBeforeSending[entry.number] = Set(($0.copies[entry.collection] ?? Copy()).records.keys) }
        }
        stored.state = .unknown
        try update(stored)
        return true
    }

    package func firstEntry(before entry: OutboxEntry) -> OutboxEntry? {
        entries(for: entry.write.base.id, in: entry.collection, limit: 1).first { $0.number < entry.number }
    }

    package func successors(of id: String, in collection: CollectionName) -> [Successor] {
        read { $0.successors[RecordKey(id, in: collection)] ?? [] }
    }

    package func saveSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName)
        throws
    {
        let others = successors(of: old.id, in: collection).filter { $0.oldCreatedAt != old.createdAt }
        let all = others + [Successor(oldCreatedAt: old.createdAt, new: new)]
        try write {
            $0.successors[RecordKey(old.id, in: collection)] = all.sorted {
                $0.oldCreatedAt?.microseconds ?? 0 < $1.oldCreatedAt?.microseconds ?? 0
            }
        }
    }

    package func remove(_ numbers: [Int]) throws {
        let going = Set(numbers)
        try write { $0.entries.removeAll { going.contains($0.number) } }
    }

    package func lastEntry(for id: String, in collection: CollectionName) -> OutboxEntry? {
        entries.last { $0.write.base.key == RecordKey(id, in: collection) }
    }
    package func entries(from number: Int, limit: Int) -> [OutboxEntry] {
        Array(entries.filter { $0.number >= number }.prefix(limit))
    }

    package func entriesThatAreNotQueued() -> [OutboxEntry] { entries.filter { $0.state != .queued } }

    package func count(among numbers: ClosedRange<Int>) -> Int { entries.count { numbers.contains($0.number) } }

    package func count(in collection: CollectionName) -> (creates: Int, others: Int) {
        let own = entries.filter { $0.collection == collection }
        return (own.count(where: \.write.isCreate), own.count { !$0.write.isCreate })
    }

    package func entries(for id: String, in collection: CollectionName, limit: Int) -> [OutboxEntry] {
        Array(entries.filter { $0.write.base.id == id && $0.collection == collection }.prefix(limit))
    }

    package func savedRecord(for localID: String) -> RecordIdentity? { read { $0.ids[localID]?.record } }
    package func wasCreatedHere(_ id: String, in collection: CollectionName) -> Bool {
        read { $0.ids.values.contains { $0.record.id == id && $0.collection == collection } }
    }
    package func mapLocalID(_ localID: String, to record: RecordIdentity, in collection: CollectionName) throws {
        try write { $0.ids[localID] = (record, collection) }
    }

}
