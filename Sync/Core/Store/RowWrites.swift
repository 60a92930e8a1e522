// Writes and decisions for a caller that does not hold the outbox lock, and so never waits for the network. They change
// only entries that cannot be in flight. Call each one inside a transaction.

extension OutboxWriter {
    /// Queues an edit of a visible record. If that record has a rejected write, the edit corrects that write.
    package func enqueueEdit(of record: AnyRecord, to mine: FieldValues) throws {
        // The user saw the default in place of an unknown value. Any other value on the server is a change to merge with.
        var seen = record
        for field in record.schema.fields where record.fields[field] == .unknown && mine[field] != .unknown {
            seen.fields[field] = field.defaultValue
        }
        let edit = Write.edit(seen, to: mine)
        guard !edit.changesNothing else { return }
        if edit.writtenFields.contains(where: \.isSet) { try useCurrentIDs(inWritesTo: record) }
        let first = try outbox.entries(for: record, limit: 1).first
        guard let first, let corrected = try correctRejectedWrite(with: edit, key: uniqueID())?.after else {
            try enqueue(edit)
            return
        }
        try postponeCircularReferences(in: corrected, original: first.write)
    }

    /// An earlier write may have added a member under its local id, which a later write must be able to remove.
    private func useCurrentIDs(inWritesTo record: AnyRecord) throws {
        for var entry in try outbox.entries(for: record) {
            guard case let write = try outbox.withCurrentIDs(entry.write), write != entry.write else { continue }
            entry.write = write
            try outbox.update(entry)
        }
    }

    /// A corrected create may refer to a new record that refers back to it, and then each would wait for the other. Such
    /// references are moved to a separate edit.
    private func postponeCircularReferences(in corrected: OutboxEntry, original: Write) throws {
        guard corrected.write.isCreate else { return }
        let wanted = corrected.write.base
        let circular = try wanted.fields.references.filter {
            try createNeeds(wanted.key, RecordKey($0.id, in: $0.target))
        }
        guard !circular.isEmpty else { return }
        var create = corrected
        create.write.mine = wanted.fields.taking(circular.map(\.field), from: original.base.fields)
        try outbox.update(create)
        try enqueue(.edit(create.write.base, to: wanted.fields))
    }

    /// Whether `record` is `needed`, or has an unsent create that refers to it, directly or through other creates.
    private func createNeeds(_ needed: RecordKey, _ record: RecordKey) throws -> Bool {
        var (seen, open): (Set<RecordKey>, [RecordKey]) = ([], [record])
        while let key = open.popLast() {
            if key == needed { return true }
            guard key.id.hasPrefix(AnyRecord.localPrefix), seen.insert(key).inserted else { continue }
            open +=
                try outbox.entries(for: key.id, in: key.collection, limit: 1).first?.write.base.fields.referencedKeys
                ?? []
        }
        return false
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
        // The later edits may have removed the clash. There is then nothing for the other side to win.
        guard case .conflict(let theirs) = entry.state else { throw SyncError.notInConflict }
        _ = try resolve(entry, for: Merge(entry.write, theirs: theirs) == .conflict ? side : .mine)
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
        try confirm(entry, savedAs: record, isOwnReply: false)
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
        write =
            edits.isEmpty
            ? entry.write : Write(joining: try ([entry] + edits).map { try store.outbox.withCurrentIDs($0.write) })
        joinedEntries = edits.map(\.number)
    }

    /// The numbers of the parked entry and of the joined edits.
    package var entryNumbers: [Int] { [entry.number] + joinedEntries }

    /// Whether the entries are still in the outbox, and the parked one has not changed.
    package func isCurrent(in store: LocalStore) throws -> Bool {
        try store.outbox.entry(entry.number) == entry && joinedEntries.allSatisfy { try store.outbox.entry($0) != nil }
    }
}
