/// Adds, changes and removes outbox entries, and keeps the entries that depend on them consistent. It makes no requests.
package struct OutboxWriter: Sendable {
    /// Called inside the transaction that removes a saved entry, while the entry is still in the outbox. The record is
    /// nil after a delete.
    package typealias SavedHandler = @Sendable (OutboxEntry, AnyRecord?) throws -> Void

    let store: LocalStore
    let onSaved: SavedHandler
    var outbox: any Outbox { store.outbox }

    // MARK: Adding

    @discardableResult
    package func enqueue(_ write: Write, key: String = uniqueID()) throws -> OutboxEntry {
        try outbox.enqueue(try withReferents(write), key: key)
    }

    /// A delete with a list of the records that refer to its target now. `DeleteGuard` lets such a delete go ahead despite
    /// these references, so use it only when the user knows about them.
    package func acceptingReferrers(_ delete: Write) throws -> Write {
        let collection = try store.collection(delete.base.schema.name)
        guard delete.isDelete, !collection.guarantees.contains(.protectedReferences) else { return delete }
        var delete = delete
        let target = try outbox.currentID(for: delete.base.id)
        try store.forEachReference(to: collection) { id, referrer in
            if id == target { delete.notes.referrers[referrer.collection.plural, default: []].append(referrer.id) }
        }
        return delete
    }

    /// The write with current ids, and with the creation time of each record that it refers to. The times tell those
    /// records from later records that are given the same ids.
    private func withReferents(_ write: Write) throws -> Write {
        var write = try outbox.withCurrentIDs(write)
        for (_, target, id) in write.base.fields.references + write.writtenReferences
        where write.referent(id, in: target).createdAt == nil {
            // A record that the server has lost is still visible while a write to it is in the outbox.
            let copy = try store.collection(target).copy
            var record = try copy.confirmedRecord(withID: id)
            if record == nil, !id.hasPrefix(AnyRecord.localPrefix) { record = try copy.record(withID: id) }
            guard let record else { continue }
            write.remember(record.identity, in: target)
            if write.isDelete { write.notes.referentTitles[Write.referentKey(id, in: target)] = record.title }
        }
        let own = try store.collection(write.base.schema.name)
        if write.isCreate, !own.guarantees.contains(.idempotencyKeys) {
            write.notes.newestKnown = try own.copy.newestConfirmedRecord()?.updatedAt
        }
        return write
    }

    // MARK: Changing

    /// A rejected write blocks all later writes to its record. So an edit of that record joins the rejected write, and
    /// the result is queued again. Call this inside a transaction.
    /// - Returns: Nil if there is nothing that the edit can join. Otherwise the edit as it was joined, and the entry
    ///   before and after.
    package func correctRejectedWrite(with edit: Write, key: String) throws -> (
        edit: Write, before: OutboxEntry, after: OutboxEntry
    )? {
        let (id, name) = (try outbox.currentID(for: edit.base.id), edit.base.schema.name)
        guard var first = try outbox.entries(for: id, in: name, limit: 1).first, case .rejected = first.state else {
            return nil
        }
        let all = try outbox.entries(for: id, in: name, limit: .max)
        // An action has its own route, so it cannot join another write. An edit that comes after an action would be sent
        // before it, so such an edit can join only if it sets none of the action's fields.
        let entries = all.filter { $0.write.action == nil }
        let actions = all.filter { $0.write.action != nil }
        let later = entries.filter { $0.number > actions.first?.number ?? .max }.map(\.write) + [edit]
        let acted = actions.flatMap(\.write.writtenFields)
        guard edit.action == nil, first.write.action == nil,
            !later.flatMap(\.writtenFields).contains(where: acted.contains)
        else { return nil }
        let edit = try withReferents(edit)
        let writes = entries.map(\.write) + [edit]
        guard !writes.contains(where: \.isDelete) else { return nil }

        let corrected = OutboxEntry(number: first.number, write: Write(joining: writes), key: key, state: .queued)
        try outbox.remove(entries.dropFirst().map(\.number))
        try outbox.update(corrected)
        first.write = Write(joining: entries.map(\.write))
        return (edit, first, corrected)
    }

    /// Settles a conflict for one side.
    /// - Parameter keptTheirs: With `mine`, the clashing fields that keep the server's value.
    /// - Returns: The entry that is left to send, or nil if it has been removed.
    /// - Throws: `notInConflict`, or `breaksRules` if the schema forbids the chosen side.
    package func resolve(_ entry: OutboxEntry, for side: Merge.Side, except keptTheirs: [String] = []) throws
        -> OutboxEntry?
    {
        guard case .conflict(let theirs) = entry.state else { throw SyncError.notInConflict }
        var write = entry.write
        write.mine = write.mine?.taking(keptTheirs.compactMap(write.base.schema.field), from: write.base.fields)
        // An action cannot be sent in part.
        let isGivenUp = write.action != nil && (side == .theirs || !keptTheirs.isEmpty)
        let merge = isGivenUp ? .nothingLeft : Merge(resolving: write, theirs: theirs, for: side)
        if merge == .conflict, let theirs, let mine = write.mine {
            throw SyncError.breaksRules(from: theirs.fields, to: theirs.fields.taking(write.writtenFields, from: mine))
        }
        guard let resolved = entry.after(merge, theirs: theirs) else {
            try outbox.remove(entry.number)
            return nil
        }
        try outbox.atomically {
            try outbox.update(resolved)
            guard resolved.write.isCreate, !entry.write.isCreate else { return }
            // The edit of a deleted record has become a create with a new id. The later writes must use that id.
            try rebaseWrites(after: entry, onto: resolved.write.base)
            try outbox.saveSuccessor(resolved.write.base.identity, of: entry.write.base.identity, in: entry.collection)
            try redirectToSuccessors(entriesBefore: .max)
        }
        return resolved
    }

    /// Removes the values that no longer fit the schema from a write, so that the rest can be sent.
    package func dropMismatchedValues(of parked: OutboxEntry) throws -> OutboxEntry {
        var write = parked.write
        write.notes.mismatchedValues = [:]
        let entry = OutboxEntry(
            number: parked.number, write: write, key: parked.key, state: parked.state == .unknown ? .unknown : .queued)
        try outbox.update(entry)
        return entry
    }

    /// Changes the references in waiting writes to the records that have just replaced their targets. An unknown write
    /// may have been saved, so it is not changed.
    package func redirectToSuccessors(entriesBefore number: Int) throws {
        try outbox.forEachEntry(among: 0...max(0, number - 1)) { entry in
            guard entry.state != .unknown, case let write = try store.followingSuccessors(entry.write),
                write != entry.write
            else { return }
            try outbox.update(entry.requeued(as: write))
        }
    }

    // MARK: Removing

    /// Removes entries without sending them. They must be in the outbox's order.
    package func withdraw(_ entries: [OutboxEntry]) throws {
        try outbox.remove(entries.map(\.number))
        for entry in entries.reversed() { try rebaseWrites(after: entry, onto: entry.write.base, wasSaved: false) }
    }

    /// Gives up entries. Discarding a create also discards the later writes to its record, and parks the writes that
    /// refer to that record. Call this inside a transaction, with the outbox locked.
    /// - Returns: The entries that were removed, in order.
    package func discard(_ numbers: [Int], progress: (_ done: Int) -> Void = { _ in }) throws -> [OutboxEntry] {
        var found: [Int: OutboxEntry] = [:]
        for (done, number) in numbers.enumerated() where found[number] == nil {
            if done % 100 == 99 { progress(done) }
            if Task.isCancelled { throw SyncError.cancelled }
            guard let entry = try outbox.entry(number) else { throw SyncError.noSuchEntry(number) }
            for going in entry.write.isCreate ? try outbox.entries(for: entry.write.base) : [entry] {
                found[going.number] = going
            }
        }
        let going = found.values.sorted { $0.number < $1.number }
        try withdraw(going)
        try parkWrites(referringTo: going.filter(\.write.isCreate).map(\.write.base))
        return going
    }

    private func parkWrites(referringTo records: [AnyRecord]) throws {
        guard !records.isEmpty else { return }
        let titles = Dictionary(records.map { ($0.key, $0.title) }) { first, _ in first }
        try outbox.forEachEntry(among: .everyEntry) { entry in
            for (field, target, id) in entry.write.mine?.references ?? [] {
                guard let title = titles[RecordKey(id, in: target)] else { continue }
                return try outbox.update(entry.with(.rejected(.invalid(field.name, .noSuchRecord(title)))))
            }
        }
    }

    /// Removes an entry that the server has saved, and stores the server's record, which is nil after a delete. Call this
    /// inside a transaction.
    /// - Parameter isOwnReply: False for a record that was fetched later, which someone else may have changed meanwhile.
    package func confirm(_ entry: OutboxEntry, savedAs reply: AnyRecord?, isOwnReply: Bool = true) throws {
        let saved = reply?.withAbsentAsEmpty
        try onSaved(entry, saved)
        try outbox.remove(entry.number)
        guard let saved else { return }
        let collection = try store.collection(entry.collection)
        let copy = collection.copy
        // If the version number has not grown, `apply` would take the reply for an old one. The reply is known to be
        // newer if the copy still has the version that the write was based on.
        let stored = saved.version == entry.write.base.version ? try copy.confirmedRecord(withID: saved.id) : nil
        if stored?.isSameVersion(as: entry.write.base) == true {
            try copy.overwrite(.upsert(saved))
        } else {
            try copy.apply([.upsert(saved)])
        }
        // If the copy knows the id as deleted, the server may have used it again. The new record stays visible until the next pull checks it.
        if entry.write.isCreate, collection.guarantees.contains(.trustedAnswers),
            try copy.confirmedRecord(withID: saved.id) == nil
        {
            try copy.overwrite(.upsert(saved))
            try copy.add([Recheck(id: saved.id)])
        }
        if entry.write.isCreate { try outbox.mapLocalID(entry.write.base.id, to: saved.identity, in: entry.collection) }
        var result = saved
        if !isOwnReply, let mine = entry.write.mine { result.fields = mine }
        try rebaseWrites(after: entry, onto: result)
    }

    /// Bases the later writes to a record on `result`, which is what has become of `entry`. A server may tidy a value,
    /// for example by trimming it. Without this step, the user's next write would conflict with their own earlier one.
    private func rebaseWrites(after entry: OutboxEntry, onto result: AnyRecord, wasSaved: Bool = true) throws {
        let earlier = entry.write
        let tidied = earlier.writtenFields.filter { result.fields[$0] != earlier.mine?[$0] }
        guard !tidied.isEmpty || result.id != earlier.base.id else { return }
        var rebased: [OutboxEntry] = []
        for var later in try outbox.entries(for: earlier.base) where later.number > entry.number {
            var base = later.write.base
            if base.id != result.id {
                (base.id, base.createdAt, base.version, base.versionTag) = (
                    result.id, result.createdAt, result.version, result.versionTag
                )
            }
            // A value that was calculated from a discarded value keeps its base, so it ends in a conflict.
            let computed = wasSaved ? [] : later.write.notes.computedFields
            let following = tidied.filter { base.fields[$0] == earlier.mine?[$0] && !computed.contains($0.name) }
            base.fields = base.fields.taking(following, from: result.fields)
            if !later.write.isDelete { later.write.mine = later.write.applied(to: base.fields) }
            later.write.base = base
            rebased.append(later)
        }
        try outbox.update(rebased)
    }
}
