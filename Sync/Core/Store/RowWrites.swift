// Writes and decisions for a caller that does not hold the outbox lock, and so never waits for the network. They change
// only entries that cannot be in flight. Call each one inside a transaction.

extension OutboxWriter {
    /// Queues an edit of a visible record. If that record has a rejected write, the edit corrects that write.
    package func enqueueEdit(of record: AnyRecord, to mine: FieldValues) throws {
        let edit = Write.edit(record, to: mine)
        guard !edit.changesNothing, try correctRejectedWrite(with: edit, key: uniqueID()) == nil else { return }
        try enqueue(edit)
    }

    /// Queues a delete of a visible record. A record that the server cannot have is simply removed.
    package func enqueueDelete(of record: AnyRecord) throws {
        let entries = try outbox.entries(for: record)
        switch entries.first?.state {
        case .rejected where entries[0].write.isCreate:
            _ = try discard([entries[0].number])
        case .queued where try entries[0].write.isCreate && !isReferredToByAWrite(record):
            try withdraw(entries)
        case .rejected:
            // The rejected write would block the delete, and is of no use any more.
            try withdraw(entries)
            try store.collection(record.schema.name).copy.record(withID: record.id).map(enqueueDelete)
        default:
            try enqueue(acceptingReferrers(.delete(record)))
        }
    }

    /// Settles a conflict, together with the later edits that `ParkedWrite` has joined to it.
    package func resolve(_ parked: ParkedWrite, for side: Merge.Side) throws {
        var entry = parked.entry
        entry.write = parked.write
        try outbox.remove(parked.joinedEntries)
        _ = try resolve(entry, for: side)
    }

    /// Queues a rejected write or an unknown create again, without the values that no longer fit the schema.
    package func resend(_ entry: OutboxEntry) throws {
        var write = try acceptingReferrers(entry.write)
        write.notes.mismatchedValues = [:]
        write.notes.needsUser = false
        guard entry.state == .unknown else { return try outbox.update(entry.requeued(as: write)) }
        // An attempt may have been saved under this key, so the key must stay.
        let state: OutboxEntry.State = write.isCreate ? .queued : .unknown
        try outbox.update(OutboxEntry(number: entry.number, write: write, key: entry.key, state: state))
    }

    /// Confirms an unknown create with the record that it made.
    /// - Throws: `repeatedID` if another create from this device has made that record.
    package func adopt(_ record: AnyRecord, asResultOf entry: OutboxEntry) throws {
        guard try !store.belongsToAnEarlierCreate(record.key) else { throw SyncError.repeatedID(record.id) }
        try confirm(entry, savedAs: record)
    }

    private func isReferredToByAWrite(_ record: AnyRecord) throws -> Bool {
        guard !store.referrers(to: try store.collection(record.schema.name)).isEmpty else { return false }
        return try outbox.firstEntry(among: .everyEntry) { $0.write.mine?.referencedKeys.contains(record.key) == true }
            != nil
    }
}

/// A parked entry, as the user should see it.
package struct ParkedWrite: Equatable, Sendable {
    package let entry: OutboxEntry
    /// The entry's write, joined with the edits of the same record that wait behind it. The user thinks of those as one
    /// change, and should be asked about it only once.
    package let write: Write
    let joinedEntries: [Int]

    package init(_ entry: OutboxEntry, in store: LocalStore) throws {
        let later = try store.outbox.entries(for: entry.write.base).filter { $0.number > entry.number }
        let edits = entry.write.isDelete ? [] : later.prefix { $0.write.isEdit && $0.state == .queued }
        self.entry = entry
        write = edits.isEmpty ? entry.write : Write(joining: [entry.write] + edits.map(\.write))
        joinedEntries = edits.map(\.number)
    }

    /// The numbers of the parked entry and of the joined edits.
    package var entryNumbers: [Int] { [entry.number] + joinedEntries }

    /// Whether the entries are still in the outbox, and the parked one has not changed.
    package func isCurrent(in store: LocalStore) throws -> Bool {
        try store.outbox.entry(entry.number) == entry && joinedEntries.allSatisfy { try store.outbox.entry($0) != nil }
    }
}
