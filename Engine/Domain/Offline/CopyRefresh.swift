public import StrataDomain

// Bringing a stored copy up to date: by the feed where there is one, and otherwise by walking the list.
extension SyncedCollection {
    /// Returns how many changes that took. It never sends the outbox.
    @discardableResult
    public func refreshCopy() async throws(AppError) -> Int {
        try await RequestOptions.asLongJob { () async throws(AppError) in
            var count = 0
            // A round that finds that the server has gone back is followed by one that reads from the start.
            for _ in 1...3 {
                do throws(AppError) { count += try await followFeed() } catch {
                    guard error == .unsupported(.feed) else { throw error }
                    // The copy will hold more or less than the feed has told, so it cannot go on from that cursor.
                    try copy.updateState { $0.cursor = nil }
                    count += try await walkList()
                }
                if try !copy.state().mustRestart { try await fetchValuesThatRowsLeftOut() }
                if try !copy.state().mustRestart { return count }
            }
            throw .decoding(.listKeptChanging)
        }
    }

    /// As `refreshCopy`, but returns nil for a collection that the server does not have, and never had.
    func refreshCopyIfServed() async throws(AppError) -> Int? {
        do { return try await refreshCopy() } catch {
            guard error == .unsupported(.named(schema.name.plural)), try copy.confirmedCount() == 0 else { throw error }
            return nil
        }
    }

    /// Fetches each record that the copy is not sure of. One that cannot be fetched counts as unreadable, stays for
    /// next time, and holds up no other.
    func settleRechecks() async throws(AppError) {
        var gone: [String] = []
        for recheck in try copy.rechecks() where recheck.id != Recheck.missingID {
            let wasStored = try copy.confirmedRecord(withID: recheck.id) != nil
            do {
                guard let record = try await reread(recheck.id) else {
                    gone.append(recheck.id)
                    continue
                }
                if !wasStored { try copy.overwrite(.upsert(record)) }
            } catch {
                switch error {
                case .forbidden: gone.append(recheck.id)
                case .decoding(.field(let field)): try copy.add([Recheck(id: recheck.id, unreadableField: field)])
                case .server(.failed):
                    try copy.add([Recheck(id: recheck.id, unreadableField: recheck.unreadableField ?? "reply")])
                default: throw error
                }
            }
        }
        // Last, so that they are in the saved copy if one of the others has shown a restore.
        for id in gone { try copy.overwrite(.delete(id: id)) }
    }
}

/// What some copies are worth as the basis of a plan.
struct Basis: Sendable {
    var source = Source.server
    /// The collections whose copies have just been brought up to date.
    var fresh: Set<CollectionName> = []
}

extension SyncEngine {
    /// Brings copies up to date. One collection's failure stops the others only if the server is out of reach.
    func refreshCopies(of wanted: [SyncedCollection]) async -> (
        count: Int, fresh: Set<CollectionName>, failure: AppError?
    ) {
        var count = 0
        var fresh: Set<CollectionName> = []
        var failure: AppError?
        var isCutOff = false
        func refresh(_ collections: [SyncedCollection]) async {
            guard !isCutOff else { return }
            let results = await collections.sideBySide { collection throws(AppError) in
                try await collection.refreshCopyIfServed()
            }
            for (collection, result) in zip(collections, results) {
                fresh.remove(collection.schema.name)
                do throws(AppError) {
                    count += try result.get() ?? 0
                    fresh.insert(collection.schema.name)
                } catch {
                    failure = failure ?? error
                    switch error {
                    case .decoding, .forbidden, .unsupported, .server(.failed): break
                    default: isCutOff = true
                    }
                }
            }
        }
        // Following a feed is mostly waiting, so those go together. Long reads go in turn, under one progress bar.
        let following = wanted.filter { (try? $0.copy.state())?.followsFeed == true }
        await refresh(following)
        for collection in wanted where !following.contains(where: { $0.schema == collection.schema }) {
            await refresh([collection])
        }
        // A restore that one collection shows holds for the others too.
        for collection in wanted where fresh.contains(collection.schema.name) {
            if (try? collection.copy.state())?.mustRestart != false { await refresh([collection]) }
        }
        return (count, fresh, failure)
    }

    /// Brings a copy up to date, and those of `related` collections. Where the offline mode allows, they stand as they are.
    func latestCopy(
        of collection: SyncedCollection, and related: [SyncedCollection] = [], mustBeComplete: Bool = true,
        waitsOutOutage: Bool = false
    ) async throws(AppError) -> Basis {
        var outage = AppError.networkUnavailable(.notStored)
        if mode != .always {
            do throws(AppError) {
                try await collection.refreshCopy()
                let others = await refreshCopies(of: related.filter { $0.schema != collection.schema })
                if let failure = others.failure, failure != .forbidden { throw failure }
                if try collection.copy.state().mustRestart { try await collection.refreshCopy() }
                return Basis(fresh: others.fresh.union([collection.schema.name]))
            } catch {
                guard waitsOutOutage, mode == .whenUnreachable, error.isOutage else { throw error }
                outage = error
            }
        }
        let state = try collection.copy.state()
        guard state.isComplete || !mustBeComplete else { throw outage }
        return Basis(source: state.source)
    }
}
