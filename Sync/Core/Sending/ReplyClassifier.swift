/// Decides what the server's reply means for a write, whether the write was sent in a batch or by itself.
struct ReplyClassifier {
    let fetcher: RecordFetcher

    /// - Parameter isFromAPI: Whether it is certain that the reply did not come from a gateway.
    func classify(_ reply: Result<AnyRecord?, SyncError>, to entry: OutboxEntry, isFromAPI: Bool) async -> Attempt {
        var failure: SyncError
        switch reply {
        case .success(let record?) where entry.write.isCreate && fetcher.trustsAnswers && isTaken(record):
            return .undecidable(.repeatedID(record.id))
        case .success(let record): return .saved(record)
        case .failure(let error): failure = error
        }
        var mayBeSaved = entry.state == .unknown
        if case .outcomeUnknown(let cause?, _) = failure { (failure, mayBeSaved) = (cause, true) }
        if failure.isRefusal {
            do {
                if !isFromAPI { try await fetcher.confirmThatTheAPIAnswers() }
                return try await meaning(of: failure, for: entry, mayBeSaved: mayBeSaved)
            } catch { failure = SyncError(error) }
        }
        return mayBeSaved ? .unknown(failure) : .notSent(failure)
    }

    /// Throws if the refusal is not a final answer.
    private func meaning(of refusal: SyncError, for entry: OutboxEntry, mayBeSaved: Bool) async throws -> Attempt {
        let write = entry.write
        if write.isCreate {
            // The API looks up an idempotency key before it checks the values. So only a rejection of the values proves
            // that no earlier attempt was saved.
            if !mayBeSaved || givesAReason(refusal) { return .rejected(refusal) }
            guard fetcher.trustsAnswers else { throw refusal }
            return .undecidable(refusal)
        }
        let theirs = try await fetcher.fetch(write.base.id).flatMap { write.base.identity.matches($0) ? $0 : nil }
        // The first request of an update may have given the record a new version without changing a value.
        if fetcher.server.updatesInParts, case .refusedWithCode = refusal,
            theirs?.fields.fields(differingFrom: write.base.fields).isEmpty == true
        {
            return .rejected(refusal)
        }
        guard theirs?.isSameVersion(as: write.base) == true else {
            // A server with these guarantees would have repeated its first reply if the write had been saved.
            let repeatsReplies = fetcher.server.guarantees.isSuperset(of: [.idempotencyKeys, .versions])
            guard mayBeSaved, !repeatsReplies, !fetcher.server.updatesInParts else {
                return .changedElsewhere(theirs)
            }
            // A calculated value proves nothing, because someone else's `+=` gives the same value.
            if write.isEdit, let theirs, write.isShown(in: theirs) {
                return write.notes.computedFields.isEmpty ? .saved(theirs) : .resultAlreadyOnServer(theirs)
            }
            switch Merge(write, theirs: theirs) {
            case .nothingLeft: return .saved(theirs)
            case .rebased where !write.isDelete: return .lostOrUndone(theirs)
            default: return .changedElsewhere(theirs)
            }
        }
        switch refusal {
        // The record exists, so the 404 did not come from the API.
        case .notFound: throw SyncError.intercepted
        // A reply was lost only a moment ago, so the server may still be working on that attempt.
        case .stale where mayBeSaved && entry.state != .unknown: throw refusal
        case .stale where write.isDelete && !fetcher.trustsAnswers: return .rejected(.inUse(title: write.base.title))
        default: return .rejected(refusal)
        }
    }

    private func isTaken(_ record: AnyRecord) -> Bool {
        (try? fetcher.store.belongsToAnEarlierCreate(record.key)) == true
    }

    /// Whether a rejection has the API's own form. A gateway's 400 or 413 does not.
    private func givesAReason(_ refusal: SyncError) -> Bool {
        guard case .invalidValues = refusal else { return false }
        return ![.refusedByServer(nil), .tooLargeForServer].contains {
            refusal == .invalid(FieldProblem.wholeWrite, $0)
        }
    }
}
