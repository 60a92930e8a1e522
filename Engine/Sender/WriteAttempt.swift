import EngineDomain
import StrataDomain

// What stands in a write's way before it is sent, and what the answer to it means.

extension SyncEngine {
    /// How an attempt ends without the write being sent. Nil if it may go.
    /// - Parameter fresh: The collections whose copies have just been brought up to date.
    func checkBeforeSending(_ entry: OutboxEntry, fresh: Set<CollectionName>) async -> Attempt? {
        do throws(AppError) {
            if let misfit = entry.write.misfit { throw misfit }
            if let lost = try await lostReference(in: entry, fresh: fresh) {
                // An earlier rejection may name the record by its title.
                if case .rejected(let reason) = entry.state { return .rejected(reason) }
                return .rejected(lost)
            }
            return try await collection(entry.collection.plural).checkBase(
                of: entry, trustsCopy: fresh.contains(entry.collection))
        } catch {
            return error == .forbidden && entry.state != .unknown ? .rejected(error) : .notSent(error)
        }
    }
}

extension SyncedCollection {
    /// Compares by values, since a restored server uses a version number again. Returns nil if the write may go.
    fileprivate func checkBase(of entry: OutboxEntry, trustsCopy: Bool) async throws(AppError) -> Attempt? {
        if entry.write.isCreate {
            guard entry.state == .unknown else { return nil }
            return try await server.canResendCreate(key: entry.key) ? nil : .lostOrUndone(nil)
        }
        let base = entry.write.base
        // Only a version or a time shows that a record which looks untouched has not been changed and changed back.
        let keepsHistory = base.lastChange != nil || server.capabilities.contains(.versions)
        if entry.state == .unknown, entry.write.isCumulative, !keepsHistory {
            let current = try await reread(base.id)
            if current?.isSameVersion(as: base) == true { return .lostOrUndone(current) }
        }
        var known = try !copy.state().mustRestart && trustsCopy ? copy.confirmedRecord(withID: base.id) : nil
        if let known, known.fields == base.fields, known.isSameVersion(as: base), !entry.write.changesNothing {
            return nil
        }
        // A write is dropped only on the server's own word.
        if known == nil || Merge(entry.write, theirs: known) == .nothingLeft { known = try await reread(base.id) }
        if let other = known, !base.identity.matches(other) { return .changedElsewhere(nil) }
        if let known, known.isSameVersion(as: base), !entry.write.changesNothing {
            // An edit that is older than a field is based anew, or a PUT would clear that field, and a set be replaced.
            let lacksValues = schema.editableFields.contains {
                base.fields[$0] == .unknown && known.fields[$0] != .unknown
            }
            return lacksValues && entry.write.isEdit && entry.state != .unknown ? .changedElsewhere(known) : nil
        }
        // A later version, or a deletion, may be this write's own doing. The answer to a resend tells, and the write's
        // precondition keeps it from overwriting either.
        let isLaterOrGone = known.map { $0.version > base.version || $0.lastChange == nil } ?? true
        return entry.state == .unknown && isLaterOrGone ? nil : .changedElsewhere(known)
    }

    /// What the server's answer means for an entry, whether that went in a batch or by itself.
    /// - Parameter isFromAPI: Whether it is certain that no gateway has given this answer.
    func classify(_ answer: Result<AnyRecord?, AppError>, to entry: OutboxEntry, isFromAPI: Bool) async -> Attempt {
        var failure: AppError
        switch answer {
        case .success(let record): return .saved(record)
        case .failure(let error): failure = error
        }
        var mayBeSaved = entry.state == .unknown
        if case .outcomeUnknown(let cause?, _) = failure {
            failure = cause
            mayBeSaved = true
        }
        if failure.isRefusal {
            do {
                if !isFromAPI { try await confirmThatTheAPIAnswers() }
                return try await meaning(for: entry, after: failure, mayBeSaved: mayBeSaved)
            } catch {
                failure = error
            }
        }
        return mayBeSaved ? .unknown(failure) : .notSent(failure)
    }

    /// What a refusal means for a write. Throws if it settles nothing.
    private func meaning(for entry: OutboxEntry, after refusal: AppError, mayBeSaved: Bool) async throws(AppError)
        -> Attempt
    {
        let write = entry.write
        if write.isCreate {
            // The API looks a key up before it judges the values, so only their rejection rules an earlier save out.
            guard !mayBeSaved || refusal.givesAReason else { throw refusal }
            return .rejected(refusal)
        }
        let theirs = try await reread(write.base.id).flatMap { write.base.identity.matches($0) ? $0 : nil }
        guard theirs?.isSameVersion(as: write.base) == true else {
            // A server that remembers its answers would have repeated one if the edit had been saved.
            let wouldHaveTold = server.capabilities.isSuperset(of: [.idempotencyKeys, .versions])
            guard mayBeSaved, !wouldHaveTold else { return .changedElsewhere(theirs) }
            // The result of a `+=` proves nothing, since someone else's `+=` gives the same value.
            if write.isEdit, write.notes.computedFields.isEmpty, theirs.map(write.isShown) == true {
                return .saved(theirs)
            }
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

extension AppError {
    /// Whether it is a rejection in the API's own shape, which a gateway's 400 or 413 is not.
    fileprivate var givesAReason: Bool {
        guard case .invalidInput = self else { return false }
        return ![.refusedByServer(nil), .tooLargeForServer].contains { self == .invalid(FieldError.wholeInput, $0) }
    }
}
