// One try at sending one write, and what the answer to it means.
extension SyncedCollection {
    /// `trustsCopy` says that the copy's version of the record has just been checked against the server.
    func attempt(_ entry: OutboxEntry, trustsCopy: Bool) async -> Attempt {
        if let early = await obstacle(to: entry, trustsCopy: trustsCopy) { return early }
        do { return .saved(try await server.send(entry.write, key: entry.key).record) } catch {
            return await judge(error, of: entry, isFromAPI: false)
        }
    }

    /// How the attempt ends without the write being sent. Nil if it may go.
    func obstacle(to entry: OutboxEntry, trustsCopy: Bool) async -> Attempt? {
        do { return try await checkBase(of: entry, trustsCopy: trustsCopy) } catch {
            return error == .forbidden && entry.state != .unknown ? .rejected(error) : .notSent(error)
        }
    }

    /// Compares by values, since a restored server uses a version number again. Returns nil if the write may go.
    private func checkBase(of entry: OutboxEntry, trustsCopy: Bool) async throws(AppError) -> Attempt? {
        // A local id that is still here belongs to a record that was never sent, and is no longer in the outbox.
        if let lost = entry.write.mine?.references.first(where: { $0.id.hasPrefix(AnyRecord.localPrefix) }) {
            if case .rejected(let reason) = entry.state { return .rejected(reason) }
            return .rejected(.invalid(lost.field.name, .noSuchRecord(lost.id)))
        }
        if entry.write.isCreate {
            guard entry.state == .unknown else { return nil }
            return try await server.canResendCreate(key: entry.key) ? nil : .lostOrUndone(nil)
        }
        let base = entry.write.base
        var known = try !copy.state().mustRestart && trustsCopy ? copy.confirmedRecord(withID: base.id) : nil
        // A write is dropped only on the server's own word.
        if known == nil || Merge(entry.write, theirs: known) == .nothingLeft { known = try await reread(base.id) }
        if let stranger = known, !stranger.isSameRecord(as: base) { return .changedElsewhere(nil) }
        if known?.isSameVersion(as: base) == true, !entry.write.changesNothing { return nil }
        // A later version, or a deletion, may be this write's own doing. The answer to a resend tells, and the write's
        // precondition keeps it from overwriting either.
        let isLaterOrGone = known.map { $0.version > base.version } ?? true
        return entry.state == .unknown && isLaterOrGone ? nil : .changedElsewhere(known)
    }

    /// `isFromAPI` says that no gateway can have given this answer.
    func judge(_ error: AppError, of entry: OutboxEntry, isFromAPI: Bool) async -> Attempt {
        var failure = error
        var mayBeSaved = entry.state == .unknown
        if case .outcomeUnknown(let cause?, _) = error {
            failure = cause
            mayBeSaved = true
        }
        if failure.isRefusal {
            do {
                if !isFromAPI { try await confirmThatTheAPIAnswers() }
                return try await verdict(on: entry, after: failure, mayBeSaved: mayBeSaved)
            } catch {
                failure = error
            }
        }
        return mayBeSaved ? .unknown(failure) : .notSent(failure)
    }

    /// What a refusal means for a write. Throws if it settles nothing.
    private func verdict(on entry: OutboxEntry, after refusal: AppError, mayBeSaved: Bool) async throws(AppError)
        -> Attempt
    {
        let write = entry.write
        if write.isCreate {
            // The API looks a key up before it judges the values, so only their rejection rules an earlier save out.
            guard !mayBeSaved || refusal.givesAReason else { throw refusal }
            return .rejected(refusal)
        }
        let theirs = try await reread(write.base.id)
        guard theirs?.isSameVersion(as: write.base) == true else {
            // A server that remembers its answers would have repeated one if the edit had been saved.
            let wouldHaveTold = server.capabilities.isSuperset(of: [.idempotencyKeys, .versions])
            guard mayBeSaved, !wouldHaveTold else { return .changedElsewhere(theirs) }
            switch Merge(write, theirs: theirs) {
            case .nothingLeft: return .saved(theirs)
            case .rebased where !write.isDelete: return .lostOrUndone(theirs)
            default: return .changedElsewhere(theirs)
            }
        }
        switch refusal {
        // The record is there, so it was not the API that missed it.
        case .notFound: throw .server(.intercepted)
        // A reply was lost only a moment ago, so the server may still be at work on that attempt.
        case .conflict where mayBeSaved && entry.state != .unknown: throw refusal
        case .conflict where write.isDelete: return .rejected(.conflict(.inUse(title: write.base.title)))
        default: return .rejected(refusal)
        }
    }
}

extension AnyRecord {
    /// A restored server gives an id out again. A base that the server has not seen has no time of its own to compare.
    fileprivate func isSameRecord(as base: AnyRecord) -> Bool {
        base.version == 0 || max(createdAt, base.createdAt) - min(createdAt, base.createdAt) <= .seconds(1)
    }
}

extension AppError {
    /// Whether it is a rejection in the API's own shape, which a gateway's 400 is not.
    fileprivate var givesAReason: Bool {
        guard case .invalidInput = self else { return false }
        return self != .invalid(FieldError.wholeInput, .refusedByServer(nil))
    }
}
