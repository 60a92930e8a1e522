// One try at sending one write, and what the answer to it means.
extension Catalogue {
    /// `trustsCopy` says that the copy's version of the item has just been checked against the server.
    func attempt(_ entry: OutboxEntry, trustsCopy: Bool) async -> Attempt {
        do {
            if let overtaken = try await checkBase(of: entry, trustsCopy: trustsCopy) { return overtaken }
        } catch { return .notSent(error) }
        do {
            switch entry.write {
            case .create(let item): return .saved(try await server.create(item.fields, key: entry.key))
            case .edit(let base, let mine): return .saved(try await server.update(base, to: mine, key: entry.key))
            case .delete(let base): try await server.delete(base, key: entry.key)
            }
            return .saved(nil)
        } catch { return await judge(error, of: entry) }
    }

    /// Compares by values, since a restored server uses a version number again. Returns nil if the write may go.
    private func checkBase(of entry: OutboxEntry, trustsCopy: Bool) async throws(AppError) -> Attempt? {
        guard !entry.write.isCreate else { return nil }
        let base = entry.write.base
        var known = trustsCopy ? try store.confirmedItem(withID: base.id) : nil
        // A write is dropped only on the server's own word.
        if known == nil || Merge(entry.write, theirs: known) == .nothingLeft { known = try await reread(base.id) }
        if known?.isSameVersion(as: base) == true { return nil }
        // The later version may be this write's own, which only its key can tell. It cannot be overwritten.
        if entry.state == .unknown, known?.version ?? .max > base.version { return nil }
        return .overtaken(by: known)
    }

    private func judge(_ error: AppError, of entry: OutboxEntry) async -> Attempt {
        var failure = error
        var mayBeSaved = entry.state == .unknown
        if case .outcomeUnknown(let cause?, _) = error {
            failure = cause
            mayBeSaved = true
        }
        if failure.isRefusal {
            do { return try await verdict(on: entry.write, after: failure, mayBeSaved: mayBeSaved) } catch {
                failure = error
            }
        }
        return mayBeSaved ? .unknown(failure) : .notSent(failure)
    }

    /// What a refusal means for a write. Throws if it settles nothing.
    private func verdict(on write: Write, after refusal: AppError, mayBeSaved: Bool) async throws(AppError) -> Attempt {
        try await confirmThatTheAPIAnswers()
        if write.isCreate {
            // The API looks a key up before it judges the values, so only their rejection rules an earlier save out.
            guard !mayBeSaved || refusal.givesAReason else { throw refusal }
            return .rejected(refusal)
        }
        let theirs = try await reread(write.itemID)
        guard theirs?.isSameVersion(as: write.base) == true else { return .overtaken(by: theirs) }
        switch refusal {
        // The item is there, so it was not the API that missed it.
        case .notFound: throw .server(.intercepted)
        // The server may still be at work on the earlier attempt.
        case .conflict where mayBeSaved: throw refusal
        default: return .rejected(refusal)
        }
    }
}

extension AppError {
    /// Whether it is a rejection in the API's own shape, which a gateway's 400 is not.
    fileprivate var givesAReason: Bool {
        guard case .invalidInput = self else { return false }
        return self != .invalid(.request, .refusedByServer(nil))
    }
}
