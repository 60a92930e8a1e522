public import StrataDomain

// Keeping references true: which record each one means.

extension SyncedCollection {
    /// The server's record, unless the one that has its id now is another.
    package func confirmedRecord(_ identity: RecordIdentity) throws(AppError) -> AnyRecord? {
        try copy.confirmedRecord(withID: identity.id).flatMap { identity.matches($0) ? $0 : nil }
    }

    /// As `confirmedRecord`, with the unsent writes on top.
    func visibleRecord(_ identity: RecordIdentity) throws(AppError) -> AnyRecord? {
        if let other = try copy.confirmedRecord(withID: identity.id), !identity.matches(other) { return nil }
        return try copy.record(withID: identity.id)
    }

    /// The record that stands for this one now or, if it is gone, the one that did last. A record that was deleted
    /// and then added again, by an undo or a restore, has had several ids.
    func latest(_ identity: RecordIdentity) throws(AppError) -> RecordIdentity {
        var identity = try outbox.current(identity)
        var seen: Set<RecordIdentity> = []
        while let next = try outbox.successors(of: identity.id, in: schema.name).last(where: {
            identity.fits(creationTime: $0.oldCreatedAt)
        }),
            seen.insert(identity).inserted, try confirmedRecord(identity) == nil
        { identity = try outbox.current(next.new) }
        return identity
    }
}

extension SyncEngine {
    /// The collections that this one refers to.
    func targets(of collection: SyncedCollection) -> [SyncedCollection] {
        collections.filter { other in collection.schema.fields.contains { $0.target == other.schema.name } }
    }

    /// The collections that refer to this one.
    func referrers(to collection: SyncedCollection) -> [SyncedCollection] {
        collections.filter { $0.schema.fields.contains { $0.target == collection.schema.name } }
    }

    /// Queues a write, with what is needed to tell its records from any that are later given the same ids.
    public func enqueue(_ write: Write, key: String = uniqueID()) throws(AppError) -> OutboxEntry {
        try outbox.enqueue(try withReferents(write), key: key)
    }

    /// The write with current ids, and with the times that tell its records from later ones with the same ids.
    public func withReferents(_ write: Write) throws(AppError) -> Write {
        var write = try outbox.withCurrentIDs(write)
        for (_, target, id) in write.base.fields.references + write.writtenReferences
        where write.referent(id, in: target).createdAt == nil {
            // A record that the server has lost is still in view while a write to it waits.
            let copy = try collection(target.plural).copy
            var record = try copy.confirmedRecord(withID: id)
            if record == nil, !id.hasPrefix(AnyRecord.localPrefix) { record = try copy.record(withID: id) }
            guard let record else { continue }
            write.noteReferent(record.identity, in: target)
            if write.isDelete { write.notes.referentTitles[Write.referentKey(id, in: target)] = record.title }
        }
        let own = try collection(write.base.schema.name.plural)
        if write.isCreate, !own.server.capabilities.contains(.idempotencyKeys) {
            write.notes.newestKnown = try own.copy.newestConfirmedRecord()?.updatedAt
        }
        return write
    }

    /// The write with each reference to a lost record pointed at the one that has taken its place.
    func followingSuccessors(_ old: Write) throws(AppError) -> Write {
        var write = old
        for (field, target, id) in old.writtenReferences {
            let latest = write.noteReferent(
                try collection(target.plural).latest(old.referent(id, in: target)), in: target)
            write.mine?.replaceReference(id, with: latest, in: field)
        }
        return write
    }

    /// Lets the waiting writes follow the records that have just been added again. An unknown one cannot change.
    func redirectWaitingWrites(before number: Int) throws(AppError) {
        try outbox.forEachEntry(among: 0...max(0, number - 1)) { entry throws(AppError) in
            guard entry.state != .unknown, case let write = try followingSuccessors(entry.write), write != entry.write
            else { return }
            try outbox.update(OutboxEntry(number: entry.number, write: write, key: uniqueID(), state: .queued))
        }
    }

    /// Checks that no reference in a write would land on another record than the one that was meant.
    /// - Parameter fresh: The collections whose copies have just been brought up to date.
    package func lostReference(in entry: OutboxEntry, fresh: Set<CollectionName>) async throws(AppError) -> AppError? {
        let write = entry.write
        for (field, target, id) in write.writtenReferences {
            // A local id that is still here belongs to a record that was never sent, and is no longer in the outbox.
            if id.hasPrefix(AnyRecord.localPrefix) { return .invalid(field.name, .input(.noSuchRecord(id))) }
            let meant = write.referent(id, in: target)
            guard meant.createdAt != nil else { continue }
            let others = try collection(target.plural)
            var record = try others.copy.confirmedRecord(withID: id)
            if try others.copy.state().mustRestart || !fresh.contains(target) || record == nil {
                do { record = try await others.reread(id) } catch {
                    // The server is the judge of a record that cannot be read.
                    guard case .decoding(.field) = error else { throw error }
                    continue
                }
            }
            var isLost = record.map { !meant.matches($0) } ?? true
            // Only its answer tells whether an unknown write was saved. So it goes, unless one of the user's own creates
            // could be given the free id first.
            if record == nil, entry.state == .unknown { isLost = try outbox.count(in: target).creates > 0 }
            if isLost { return .invalid(field.name, .input(.noSuchRecord(id))) }
        }
        return nil
    }

}
