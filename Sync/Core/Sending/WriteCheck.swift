/// Checks, just before a write is sent, that it still means what the user meant.
struct WriteCheck {
    let store: LocalStore
    let puller: Puller
    /// The collections whose copies have just been updated.
    let fresh: Set<CollectionName>

    /// - Returns: How the attempt ends without the write being sent. Nil if the write may be sent.
    func check(_ entry: OutboxEntry) async -> Attempt? {
        do {
            if let mismatch = entry.write.schemaMismatch { throw mismatch }
            if let lost = try await lostReference(in: entry) {
                // A rejected create could be corrected and sent under a new key, although this attempt may have been saved.
                if entry.state == .unknown, entry.write.isCreate,
                    try puller.fetcher(for: entry.collection).trustsAnswers
                {
                    return .undecidable(lost)
                }
                // An earlier rejection may name the record by its title, which is more helpful.
                if case .rejected(let reason) = entry.state { return .rejected(reason) }
                return .rejected(lost)
            }
            return try await checkBase(of: entry, with: puller.fetcher(for: entry.collection))
        } catch SyncError.forbidden where entry.state != .unknown {
            return .rejected(.forbidden)
        } catch {
            return .notSent(SyncError(error))
        }
    }

    /// - Returns: An error if a reference would point to no record, or to another record than the one that was meant.
    private func lostReference(in entry: OutboxEntry) async throws -> SyncError? {
        for (field, target, id) in entry.write.writtenReferences {
            // A local id that is left at this point belongs to a record whose create has been discarded.
            if id.hasPrefix(AnyRecord.localPrefix) { return .invalid(field.name, .noSuchRecord(id)) }
            let meant = entry.write.referent(id, in: target)
            guard meant.createdAt != nil else { continue }
            let others = try puller.fetcher(for: target)
            var record = try others.copy.confirmedRecord(withID: id)
            if try others.copy.state().mustRestart || !fresh.contains(target) || record == nil {
                // If the record is unreadable, the server decides whether the reference is valid.
                do { record = try await others.fetch(id) } catch SyncError.unreadableField { continue }
            }
            var isLost = record.map { !meant.matches($0) } ?? true
            // Only sending an unknown write again shows whether it was saved. So it is sent, unless one of the user's own
            // creates could be given the free id first.
            if record == nil, entry.state == .unknown { isLost = try store.outbox.count(in: target).creates > 0 }
            if isLost { return .invalid(field.name, .noSuchRecord(id)) }
        }
        return nil
    }

    /// Compares values as well as versions, because a restored server uses a version number again.
    private func checkBase(of entry: OutboxEntry, with fetcher: RecordFetcher) async throws -> Attempt? {
        let (write, base, copy) = (entry.write, entry.write.base, fetcher.copy)
        if write.isCreate {
            guard entry.state == .unknown else { return nil }
            return try await fetcher.server.canResendCreate(key: entry.key) ? nil : .lostOrUndone(nil)
        }
        // Without a version or a time, a record that looks untouched may have been changed and changed back.
        let keepsHistory = base.lastChange != nil || fetcher.server.guarantees.contains(.versions)
        if entry.state == .unknown, write.isCumulative, !keepsHistory {
            let current = try await fetcher.fetch(base.id)
            if current?.isSameVersion(as: base) == true { return .lostOrUndone(current) }
        }
        // Some servers give a version tag only with a record that is fetched by its id.
        let lacksTag =
            base.versionTag == nil
            && fetcher.server.guarantees.intersection([.versions, .orderedVersions]) == .versions
        let trustsCopy = try !lacksTag && fresh.contains(entry.collection) && !copy.state().mustRestart
        var known = trustsCopy ? try copy.confirmedRecord(withID: base.id) : nil
        if let known, known.fields == base.fields, known.isSameVersion(as: base), !write.changesNothing { return nil }
        // A write is dropped only if the server itself, and not just the copy, shows that it is not needed.
        if known == nil || Merge(write, theirs: known) == .nothingLeft { known = try await fetcher.fetch(base.id) }
        if let other = known, !base.identity.matches(other) { return .changedElsewhere(nil) }
        // Without the tag, the write would be sent with no precondition. Merging bases it on the tagged record.
        if lacksTag, known?.versionTag != nil { return .changedElsewhere(known) }
        if let known, known.isSameVersion(as: base), !write.changesNothing {
            // An edit whose base lacks a value must be rebased. Otherwise a PUT would clear that field.
            let lacksValues = base.schema.editableFields.contains {
                base.fields[$0] == .unknown && known.fields[$0] != .unknown
            }
            let canRebase = write.isEdit && entry.state != .unknown || fetcher.server.updatesInParts
            return lacksValues && canRebase ? .changedElsewhere(known) : nil
        }
        // An unknown update may be partly saved, so the merge decides what is left to send. If the merge fails, a server
        // that repeats its replies can still show that the update was saved before the other change.
        if entry.state == .unknown, fetcher.server.updatesInParts {
            let repeatsReplies = fetcher.server.guarantees.isSuperset(of: [.idempotencyKeys, .versions])
            return repeatsReplies && known != nil && Merge(write, theirs: known) == .conflict
                ? nil : .changedElsewhere(known)
        }
        // An unknown write may itself have caused a later version or a deletion. The reply to a resend shows whether it
        // did, and the write's precondition prevents it from overwriting anything.
        let isLaterOrGone =
            known.map { $0.version > base.version || $0.versionTag != base.versionTag || $0.lastChange == nil } ?? true
        return entry.state == .unknown && isLaterOrGone ? nil : .changedElsewhere(known)
    }
}
