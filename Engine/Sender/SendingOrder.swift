import EngineDomain
import StrataDomain

/// Picks the entries that may leave together, and looks at each entry only a few times however long the outbox is.
///
/// A write waits for earlier writes to its record, and for the create of a record that it refers to. A delete also waits
/// for earlier writes that refer to its record, or did.
struct SendingOrder {
    /// So that long texts do not make a batch huge.
    private static let mostBytes = 4 << 20

    private let engine: SyncEngine
    /// Every entry below this number has been looked at.
    private var next = 0
    /// Those among them that are to be looked at again.
    private var ready: [Int] = []
    /// By an entry's number: whether its record has later writes, and the other records' writes that wait for it.
    private var hasFollowers: Set<Int> = []
    private var waiting: [Int: [Int]] = [:]
    /// For each record, the entries that refer to it; and those among them that are neither saved nor parked.
    private var referrers: [RecordKey: [Int]] = [:]
    private var openReferrers: Set<Int> = []
    /// Where a second pass must begin, to meet each entry that was passed over, and what it waits for.
    private(set) var firstPassedOver: Int?

    init(_ engine: SyncEngine, from number: Int = 0) {
        self.engine = engine
        next = number
    }

    /// Empty at the end of the outbox. An entry that is skipped still holds up what waits for it.
    mutating func nextBatch(upTo size: Int, skipping isSkipped: (OutboxEntry) -> Bool) throws(AppError) -> [OutboxEntry]
    {
        var batch: [OutboxEntry] = []
        var bytes = 0
        var unseen: ArraySlice<OutboxEntry> = []
        ready.sort(by: >)
        while batch.count < size, bytes < Self.mostBytes, let entry = try nextEntry(&unseen, wanted: size - batch.count)
        {
            guard !engine.isParked(entry) else { continue }
            try noteReferences(of: entry)
            guard !isSkipped(entry) else { continue }
            if let holder = try engine.outbox.entry(holdingUp: entry) {
                passOver(entry, for: holder.number, ofSameRecord: holder.write.base.key == entry.write.base.key)
            } else if let holder = openReferrer(before: entry) {
                passOver(entry, for: holder, ofSameRecord: false)
            } else {
                batch.append(entry)
                bytes += entry.write.base.fields.textBytes + (entry.write.mine?.textBytes ?? 0)
            }
        }
        return batch
    }

    /// For an entry of a batch that is to be sent again.
    mutating func putBack(_ entry: OutboxEntry) { ready.append(entry.number) }

    /// Frees whatever waited for an entry.
    mutating func noteSaved(_ entry: OutboxEntry, as record: AnyRecord?) throws(AppError) {
        release(entry)
        if let record, entry.write.isCreate, let numbers = referrers.removeValue(forKey: entry.write.base.key) {
            referrers[record.key, default: []] += numbers
        }
        guard hasFollowers.remove(entry.number) != nil,
            let follower = try engine.outbox.entries(for: record ?? entry.write.base, limit: 1).first,
            follower.number < next
        else { return }
        ready.append(follower.number)
        hasFollowers.insert(follower.number)
    }

    /// For an entry that is saved or parked. The other records' writes that waited for it are looked at again.
    mutating func release(_ entry: OutboxEntry) {
        openReferrers.remove(entry.number)
        ready += waiting.removeValue(forKey: entry.number) ?? []
    }

    private mutating func noteReferences(of entry: OutboxEntry) throws(AppError) {
        let keys = try engine.outbox.referencedKeys(in: entry.write)
        guard !keys.isEmpty, openReferrers.insert(entry.number).inserted else { return }
        for key in keys { referrers[key, default: []].append(entry.number) }
    }

    private func openReferrer(before entry: OutboxEntry) -> Int? {
        guard entry.write.isDelete else { return nil }
        return referrers[entry.write.base.key]?.last { $0 < entry.number && openReferrers.contains($0) }
    }

    private mutating func passOver(_ entry: OutboxEntry, for holder: Int, ofSameRecord: Bool) {
        firstPassedOver = min(firstPassedOver ?? .max, entry.number, holder)
        if ofSameRecord { hasFollowers.insert(holder) } else { waiting[holder, default: []].append(entry.number) }
    }

    private mutating func nextEntry(_ unseen: inout ArraySlice<OutboxEntry>, wanted: Int) throws(AppError)
        -> OutboxEntry?
    {
        while let number = ready.popLast() {
            if let entry = try engine.outbox.entry(number) { return entry }
        }
        if unseen.isEmpty { unseen = try engine.outbox.entries(from: next, limit: min(wanted, 64))[...] }
        guard let entry = unseen.popFirst() else { return nil }
        next = entry.number + 1
        return entry
    }
}

extension FieldValues {
    fileprivate var textBytes: Int { schema.fields.reduce(0) { $0 + (self[$1].text?.utf8.count ?? 0) } }
}
