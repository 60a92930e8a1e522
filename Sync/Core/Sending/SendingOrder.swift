/// Decides which entries may be sent now, and together.
///
/// A write waits for earlier writes to its record, and for the create of a record that it refers to. A delete also waits
/// for earlier writes that refer to its record, or that remove such a reference.
struct SendingOrder {
    /// A batch ends at this many bytes of text, so that long texts do not make it huge.
    private static let mostBytes = 4 << 20

    private let store: LocalStore
    /// Every entry with a lower number has been looked at.
    private var next = 0
    /// The entries that must be looked at again.
    private var ready: [Int] = []
    /// The entries whose record has later writes.
    private var hasFollowers: Set<Int> = []
    /// For an entry, the writes to other records that wait for it.
    private var waiting: [Int: [Int]] = [:]
    /// For a record, the entries that refer to it.
    private var referrers: [RecordKey: [Int]] = [:]
    /// The referring entries that are neither saved nor parked.
    private var openReferrers: Set<Int> = []
    /// Where a second pass must start, so that it meets each blocked entry and the entry that blocked it.
    private(set) var firstBlocked: Int?

    init(_ store: LocalStore, from number: Int = 0) {
        self.store = store
        next = number
    }

    /// Follows the entries that block an entry, back to the first one that nothing blocks. That may be the entry itself.
    func firstInLine(before entry: OutboxEntry) throws -> OutboxEntry {
        try store.followBlockers(of: entry) { try store.outbox.entry(blocking: $0) ?? referrer(before: $0) }
    }

    /// This reads the outbox for one delete. `nextBatch` keeps an index of the references instead.
    private func referrer(before entry: OutboxEntry) throws -> OutboxEntry? {
        guard entry.write.isDelete else { return nil }
        return try store.outbox.firstEntry(among: 0...entry.number - 1) {
            try !store.isParked($0) && store.outbox.referencedKeys(in: $0.write).contains(entry.write.base.key)
        }
    }

    /// Each entry is looked at only a few times, however long the outbox is. A skipped entry still blocks others.
    /// - Returns: No entries at the end of the outbox.
    mutating func nextBatch(upTo size: Int, skipping isSkipped: (OutboxEntry) -> Bool) throws -> [OutboxEntry] {
        var batch: [OutboxEntry] = []
        var bytes = 0
        var unseen: ArraySlice<OutboxEntry> = []
        ready.sort(by: >)
        while batch.count < size, bytes < Self.mostBytes, let entry = try nextEntry(&unseen, wanted: size - batch.count)
        {
            guard !store.isParked(entry) else { continue }
            try indexReferences(of: entry)
            guard !isSkipped(entry) else { continue }
            if let blocker = try store.outbox.entry(blocking: entry) {
                postpone(entry, until: blocker.number, ofSameRecord: blocker.write.base.key == entry.write.base.key)
            } else if let blocker = openReferrer(before: entry) {
                postpone(entry, until: blocker, ofSameRecord: false)
            } else {
                batch.append(entry)
                bytes += entry.write.base.fields.textBytes + (entry.write.mine?.textBytes ?? 0)
            }
        }
        return batch
    }

    /// For an entry of a batch that must be sent again.
    mutating func putBack(_ entry: OutboxEntry) { ready.append(entry.number) }

    /// Unblocks everything that waited for a saved entry.
    mutating func didSave(_ entry: OutboxEntry, as record: AnyRecord?) throws {
        release(entry)
        if let record, entry.write.isCreate, let numbers = referrers.removeValue(forKey: entry.write.base.key) {
            referrers[record.key, default: []] += numbers
        }
        guard hasFollowers.remove(entry.number) != nil,
            let follower = try store.outbox.entries(for: record ?? entry.write.base, limit: 1).first,
            follower.number < next
        else { return }
        ready.append(follower.number)
        hasFollowers.insert(follower.number)
    }

    /// For an entry that is saved or parked. The writes to other records that waited for it are looked at again.
    mutating func release(_ entry: OutboxEntry) {
        openReferrers.remove(entry.number)
        ready += waiting.removeValue(forKey: entry.number) ?? []
    }

    private mutating func indexReferences(of entry: OutboxEntry) throws {
        let keys = try store.outbox.referencedKeys(in: entry.write)
        guard !keys.isEmpty, openReferrers.insert(entry.number).inserted else { return }
        for key in keys { referrers[key, default: []].append(entry.number) }
    }

    private func openReferrer(before entry: OutboxEntry) -> Int? {
        guard entry.write.isDelete else { return nil }
        return referrers[entry.write.base.key]?.last { $0 < entry.number && openReferrers.contains($0) }
    }

    private mutating func postpone(_ entry: OutboxEntry, until blocker: Int, ofSameRecord: Bool) {
        firstBlocked = min(firstBlocked ?? .max, entry.number, blocker)
        if ofSameRecord { hasFollowers.insert(blocker) } else { waiting[blocker, default: []].append(entry.number) }
    }

    private mutating func nextEntry(_ unseen: inout ArraySlice<OutboxEntry>, wanted: Int) throws -> OutboxEntry? {
        while let number = ready.popLast() {
            if let entry = try store.outbox.entry(number) { return entry }
        }
        if unseen.isEmpty { unseen = try store.outbox.entries(from: next, limit: min(wanted, 64))[...] }
        guard let entry = unseen.popFirst() else { return nil }
        next = entry.number + 1
        return entry
    }
}

extension LocalStore {
    /// Whether the entry is parked, or is blocked by a parked entry. A parked entry does not block the delete of a record
    /// that it refers to.
    package func waitsForUser(_ entry: OutboxEntry) throws -> Bool {
        isParked(try followBlockers(of: entry) { isParked($0) ? nil : try outbox.entry(blocking: $0) })
    }

    fileprivate func followBlockers(of entry: OutboxEntry, _ blocker: (OutboxEntry) throws -> OutboxEntry?) throws
        -> OutboxEntry
    {
        var first = entry
        var seen: Set = [entry.number]
        while let earlier = try blocker(first), seen.insert(earlier.number).inserted { first = earlier }
        return first
    }
}

extension FieldValues {
    fileprivate var textBytes: Int { schema.fields.reduce(0) { $0 + (self[$1].text?.utf8.count ?? 0) } }
}
