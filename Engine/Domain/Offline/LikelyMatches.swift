import Domain

// A create whose answer was lost, on a server that cannot tell a repeat from a new record.
extension SyncEngine {
    func isDoubtfulCreate(_ entry: OutboxEntry) -> Bool {
        entry.state == .unknown && isParked(entry) && entry.write.misfit == nil
    }

    /// Records with the same required fields that are new since the write, and that no other write from here has made:
    /// exact twins first, then the newest.
    func likelyMatches(for entry: OutboxEntry) throws(AppError) -> [AnyRecord] {
        guard isDoubtfulCreate(entry) else { return [] }
        let mine = entry.write.base.fields
        // This machine's clock may be wrong, so it is given a day.
        let dayBefore = Timestamp(microseconds: entry.write.base.createdAt.microseconds - 86_400_000_000)
        let since = max(dayBefore, entry.write.notes.newestKnown ?? dayBefore)
        var alike: [AnyRecord] = []
        try collection(entry.collection.plural).copy.forEachConfirmedRecord { record in
            let differing = record.fields.fields(differingFrom: mine)
            // With no time to go by, only an exact twin is likely.
            if record.creation.map({ $0 > since }) ?? differing.isEmpty, !differing.contains(where: \.isRequired) {
                alike.append(record)
            }
        }
        var unclaimed: [AnyRecord] = []
        for record in alike.reversed() where try !outbox.wasCreatedHere(record.id, in: entry.collection) {
            unclaimed.append(record)
        }
        let isTwin = { (record: AnyRecord) in record.fields.fields(differingFrom: mine).isEmpty }
        return Array((unclaimed.filter(isTwin) + unclaimed.filter { !isTwin($0) }).prefix(5))
    }
}
