public import EngineDomain
import Foundation
public import StrataDomain

/// An outbox and its stored copies, in memory. DataTests holds it to the same contract as the SQLite ones.
///
/// It is `@unchecked Sendable` because transactions nest, which needs a recursive lock.
public final class FakeStore: Outbox, @unchecked Sendable {
    struct Copy {
        var state = CopyState()
        var records: [String: AnyRecord] = [:]
        var deleted: Set<String> = []
        var rechecks: [String: Recheck] = [:]
    }

    struct State {
        var copies: [CollectionName: Copy] = [:]
        var ids: [String: (record: RecordIdentity, collection: CollectionName)] = [:]
        var entries: [OutboxEntry] = []
        var lastNumber = 0
        var jobs: [String: ClosedRange<Int>] = [:]
        var commands: [LoggedCommand] = []
        var holds: [ClosedRange<Int>] = []
        /// For each create that has been sent, the ids that its collection's copy had at that moment.
        var idsBeforeSending: [Int: Set<String>] = [:]
        var sent: [Int: SentWrite] = [:]
        var successors: [RecordKey: [Successor]] = [:]
    }

    private struct Lock: OutboxLock {
        var onRelease: @Sendable () -> Void = {}

        func release() { onRelease() }
    }

    /// How many more commits succeed before the disk is full.
    public var commitsLeft = Int.max
    let changes = Broadcast()
    private let access = NSRecursiveLock()
    private var state = State()
    private var depth = 0
    private var runningJobs: Set<ClosedRange<Int>> = []

    /// An empty store.
    public init() {}

    /// The whole outbox, in order.
    public var entries: [OutboxEntry] { read(\.entries) }

    /// One collection's copy. It shares this store's transactions.
    public func copy(of schema: Schema) -> any StoredCopy { FakeCopy(store: self, name: schema.name) }

    /// Undoes all of `work` if it throws. Only the outermost call counts against `commitsLeft`.
    public func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        access.lock()
        depth += 1
        defer {
            depth -= 1
            access.unlock()
        }
        let before = state
        do throws(AppError) {
            let value = try work()
            guard depth > 1 || commitsLeft > 0 else { throw .storage(.full, path: "fake") }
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

    func read<Value>(_ work: (State) -> Value) -> Value { access.withLock { work(state) } }
    func write<Value>(_ work: (inout State) -> Value) throws(AppError) -> Value { try atomically { work(&state) } }

    /// Never waits, and keeps no other sender out.
    public func lock() -> any OutboxLock { Lock() }

    /// Adds a queued entry at the end. Numbers begin at 1, and do not come again.
    public func enqueue(_ new: Write, key: String) throws(AppError) -> OutboxEntry {
        try write { state in
            state.lastNumber += 1
            let entry = OutboxEntry(number: state.lastNumber, write: new, key: key, state: .queued)
            state.entries.append(entry)
            return entry
        }
    }

    /// Replaces entries by their numbers. One that has left the outbox is passed over.
    public func update(_ changed: [OutboxEntry]) throws(AppError) {
        try write { $0.entries = $0.entries.map { old in changed.first { $0.number == old.number } ?? old } }
    }

    /// Changes only the entry's state. It does nothing if no entry has the number.
    public func markUnknown(_ entry: OutboxEntry) throws(AppError) -> Bool {
        guard var stored = try self.entry(entry.number), stored.key == entry.key else { return false }
        if stored.write.isCreate, stored.state != .unknown {
            try write { $0.idsBeforeSending[entry.number] = Set(($0.copies[entry.collection] ?? Copy()).records.keys) }
        }
        stored.state = .unknown
        try update(stored)
        return true
    }

    /// Removes an entry that the server has, and keeps it for `sentWrite`. `saved` is nil after a delete.
    public func finish(_ entry: OutboxEntry, savedAs saved: AnyRecord?) throws(AppError) {
        let record = (saved ?? entry.write.base).identity
        try write { state in
            state.sent[entry.number] = SentWrite(write: entry.write, record: record, checksum: saved?.checksum)
            state.entries.removeAll { $0.number == entry.number }
        }
    }

    /// The first entry for the same record, or nil if none comes before this one.
    public func firstEntry(before entry: OutboxEntry) -> OutboxEntry? {
        entries(for: entry.write.base.id, in: entry.collection, limit: 1).first { $0.number < entry.number }
    }

    /// Makes it the last command. The earlier ones are kept.
    public func noteCommand(_ command: LoggedCommand) throws(AppError) { try write { $0.commands.append(command) } }
    /// Nil if none has been noted since the last undo.
    public func lastCommand() -> LoggedCommand? { read(\.commands.last) }
    /// Nil until that entry has been finished.
    public func sentWrite(_ number: Int) -> SentWrite? { read { $0.sent[number] } }

    /// The server's ids of the records that these entries have added so far.
    public func idsAdded(by entries: ClosedRange<Int>) -> [String] {
        entries.compactMap(sentWrite).filter(\.write.isCreate).map(\.record.id)
    }

    /// Forgets the command whose only write is this entry.
    public func forgetCommand(of entry: OutboxEntry) throws(AppError) {
        try write { $0.commands.removeAll { $0.entries == entry.number...entry.number } }
    }

    /// Forgets every command, and the job that the last one was.
    public func forgetUndoneCommand() throws(AppError) {
        try write { state in
            let last = state.commands.last
            state.jobs = state.jobs.filter { .writes($0.value) != last }
            state.commands = []
        }
    }

    /// Holding the same numbers twice makes one hold.
    public func hold(_ entries: ClosedRange<Int>) throws(AppError) {
        if !holds().contains(entries) { try write { $0.holds.append(entries) } }
    }

    /// Ends the hold that has exactly these numbers.
    public func releaseHold(_ entries: ClosedRange<Int>) throws(AppError) {
        try write { $0.holds.removeAll { $0 == entries } }
    }

    /// The job counts as running until the lock is released.
    public func markRunning(_ job: ClosedRange<Int>) -> any OutboxLock {
        access.withLock { _ = runningJobs.insert(job) }
        return Lock { [self] in access.withLock { _ = runningJobs.remove(job) } }
    }

    /// Whether the lock from `markRunning` is still held.
    public func isRunning(_ job: ClosedRange<Int>) -> Bool { access.withLock { runningJobs.contains(job) } }

    /// The numbers that are held. Some may have left the outbox.
    public func holds() -> [ClosedRange<Int>] { read(\.holds) }

    /// What has replaced each record that had this id, the oldest first.
    public func successors(of id: String, in collection: CollectionName) -> [Successor] {
        read { $0.successors[RecordKey(id, in: collection)] ?? [] }
    }

    /// Takes the place of any successor that was noted for the same old record.
    public func noteSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName)
        throws(AppError)
    {
        let others = successors(of: old.id, in: collection).filter { $0.oldCreatedAt != old.createdAt }
        let all = others + [Successor(oldCreatedAt: old.createdAt, new: new)]
        try write {
            $0.successors[RecordKey(old.id, in: collection)] = all.sorted {
                $0.oldCreatedAt?.microseconds ?? 0 < $1.oldCreatedAt?.microseconds ?? 0
            }
        }
    }

    /// Drops the entries that have these numbers, without noting them as sent.
    public func remove(_ numbers: [Int]) throws(AppError) {
        let going = Set(numbers)
        try write { $0.entries.removeAll { going.contains($0.number) } }
    }

    /// The newest entry for one record.
    public func lastEntry(for id: String, in collection: CollectionName) -> OutboxEntry? {
        entries.last { $0.write.base.key == RecordKey(id, in: collection) }
    }
    /// The entries in order, from this number on.
    public func entries(from number: Int, limit: Int) -> [OutboxEntry] {
        Array(entries.filter { $0.number >= number }.prefix(limit))
    }
    /// The number of entries, in any state.
    public func count() -> Int { entries.count }

    /// How many entries have one of these numbers.
    public func count(among numbers: ClosedRange<Int>) -> Int { entries.count { numbers.contains($0.number) } }

    /// How many of a collection's entries add a record, and how many edit or delete one.
    public func count(in collection: CollectionName) -> (creates: Int, others: Int) {
        let own = entries.filter { $0.collection == collection }
        return (own.count(where: \.write.isCreate), own.count { !$0.write.isCreate })
    }

    /// The first entries for one record, in order.
    public func entries(for id: String, in collection: CollectionName, limit: Int) -> [OutboxEntry] {
        Array(entries.filter { $0.write.base.id == id && $0.collection == collection }.prefix(limit))
    }

    /// The server's record for one that was made here. Nil until it has been noted as saved.
    public func savedRecord(for localID: String) -> RecordIdentity? { read { $0.ids[localID]?.record } }
    /// Whether the server gave this id to a record that was made here.
    public func wasCreatedHere(_ id: String, in collection: CollectionName) -> Bool {
        read { $0.ids.values.contains { $0.record.id == id && $0.collection == collection } }
    }
    /// Notes which of the server's records a local id has become.
    public func noteSaved(_ localID: String, as record: RecordIdentity, in collection: CollectionName) throws(AppError)
    {
        try write { $0.ids[localID] = (record, collection) }
    }

    /// Whether any job's name begins so.
    public func hasJob(startingWith prefix: String) -> Bool { read { $0.jobs.keys.contains { $0.hasPrefix(prefix) } } }
    /// The entries that the job last added. Nil for a job that is not known.
    public func entryNumbers(ofJob name: String) -> ClosedRange<Int>? { read { $0.jobs[name] } }
    /// Replaces what was noted under that name.
    public func noteJob(_ name: String, entries: ClosedRange<Int>) throws(AppError) {
        try write { $0.jobs[name] = entries }
    }
}
