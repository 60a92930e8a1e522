import StrataDomain

// A create whose answer was lost, on a server that cannot tell a repeat from a new record.
extension SyncEngine {
    func isDoubtfulCreate(_ entry: OutboxEntry) -> Bool {
        entry.state == .unknown && isParked(entry) && entry.write.misfit == nil
    }

    /// The records that the create may have made, for the user to choose from: exact twins first, then the newest.
    /// A candidate has the same required fields, came after the create was sent, and was made by no other write from here.
    func likelyMatches(for entry: OutboxEntry) throws(AppError) -> [AnyRecord] {
        guard isDoubtfulCreate(entry) else { return [] }
        let mine = entry.write.base.fields
        let newer = try collection(entry.collection.plural).copy.confirmedRecords(firstStoredAfterSending: entry)
        let alike = newer.filter { record in
            let differing = record.fields.fields(differingFrom: mine)
            guard let creation = record.creation else { return differing.isEmpty }
            // An incomplete copy can learn of an old record late. Both of these times are the server's.
            let isNew = entry.write.notes.newestKnown.map { creation > $0 } ?? true
            return isNew && !differing.contains(where: \.isRequired)
        }
        var unclaimed: [AnyRecord] = []
        for record in alike.reversed() where try !outbox.wasCreatedHere(record.id, in: entry.collection) {
            unclaimed.append(record)
        }
        let isTwin = { (record: AnyRecord) in record.fields.fields(differingFrom: mine).isEmpty }
        return Array((unclaimed.filter(isTwin) + unclaimed.filter { !isTwin($0) }).prefix(5))
    }
}
