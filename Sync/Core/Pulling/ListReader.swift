/// Updates a stored copy by fetching every page of the server's list. It is used where there is no feed.
///
/// Pages shift when someone writes meanwhile, so a pass can skip a record. The reader repeats the pass until the counts
/// agree. It removes a missing record only if the server says that it is gone, or if a second pass misses it too.
struct ListReader: Sendable {
    /// If a pass misses more records than this, a second pass is cheaper than fetching each one.
    private static let mostFetchedSingly = 20

    let fetcher: RecordFetcher
    private var copy: any StoredCopy { fetcher.copy }
    private var name: CollectionName { fetcher.schema.name }

    /// - Returns: The number of records that have changed.
    func read() async throws -> Int {
        let (before, marker) = (try copy.confirmedIDs(), try copy.marker())
        let restarts = try copy.state().mustRestart
        var missedBefore: Set<String>?
        for _ in 1...5 {
            guard let listed = try await resumeOrReadOnce(replacingEverything: restarts) else { continue }
            let suspects = try await removeMissingRecords(notIn: listed, missedBefore: missedBefore)
            missedBefore = suspects
            guard suspects.isEmpty else { continue }
            try copy.updateState { state in
                state.isComplete = true
                state.asOf = .now
                if restarts { state.mustRestart = false }
            }
            var (removed, stored) = (before, 0)
            if !before.isEmpty { try copy.forEachConfirmedID(storedSince: 0) { removed.remove($0) } }
            try copy.forEachConfirmedID(storedSince: marker) { _ in stored += 1 }
            return stored + removed.count
        }
        throw SyncError.listKeptChanging
    }

    /// - Parameter missedBefore: The result of the previous pass. Nil for the first pass.
    /// - Returns: The missing records that another pass must confirm.
    private func removeMissingRecords(notIn listed: Set<String>, missedBefore: Set<String>?) async throws -> Set<String>
    {
        let missing = try copy.confirmedIDs(except: listed)
        // A record with unsent writes is removed only if the server says that it is gone.
        let written = try missing.filter { try fetcher.store.outbox.lastEntry(for: $0, in: name) != nil }
        // A record that two passes have missed may still exist, but it is no longer in this user's list.
        let gone = missing.intersection(missedBefore ?? []).subtracting(written)
        if !gone.isEmpty { try copy.atomicallyUnflushed { for id in gone { try copy.overwrite(.delete(id: id)) } } }
        let new = missing.subtracting(gone).subtracting(written)
        let fetchesEach = new.count <= Self.mostFetchedSingly
        if !missing.isEmpty { try copy.add(written.union(fetchesEach ? new : []).map { Recheck(id: $0) }) }
        try await fetcher.settleRechecks()
        guard missedBefore == nil || !fetchesEach else { return [] }
        return try new.subtracting(copy.unreadableRows().compactMap(\.id)).filter {
            try copy.confirmedRecord(withID: $0) != nil
        }
    }

    private func resumeOrReadOnce(replacingEverything: Bool) async throws -> Set<String>? {
        if let (cursor, ids) = try fetcher.listings?.unfinishedListing(of: name) {
            do {
                return try await readOnce(from: .cursor(cursor), after: ids, replacingEverything: replacingEverything)
            } catch let error as SyncError where !error.stopsAllRequests {
                // If not even one page was read, the server may have refused the cursor.
                guard try fetcher.listings?.unfinishedListing(of: name)?.cursor == cursor else { throw error }
            }
        }
        return try await readOnce(from: .number(1), after: [], replacingEverything: replacingEverything)
    }

    /// - Returns: The ids in the list, or nil if the list changed during the pass.
    private func readOnce(from start: PagePosition, after earlier: Set<String>, replacingEverything: Bool) async throws
        -> Set<String>?
    {
        var listed = earlier
        var rowsWithoutID = 0
        var totals: Set<Int?> = []
        var toFetchByID: [String] = []
        let marker = try copy.marker()
        do {
            try await forEachPage(from: start, fetch: page) { page in
                let ids = page.elements.map(\.id) + page.unreadable.compactMap(\.id)
                try copy.atomicallyUnflushed {
                    if totals.isEmpty && start == .number(1) || !page.hasMore {
                        try fetcher.listings?.forgetPages(of: name)
                    }
                    if page.hasMore, let next = page.next.cursor {
                        try fetcher.listings?.addPage(ids, next: next, to: name)
                    }
                    try fetcher.cache(
                        page.elements.map(Change.upsert), unreadable: page.unreadable, requestedAfter: marker
                    ) { row, stored in
                        stored?.version == row.version || replacingEverything
                    }
                    try copy.markStarted()
                }
                listed.formUnion(ids)
                rowsWithoutID += page.unreadable.count { $0.id == nil }
                totals.insert(page.totalCount)
                toFetchByID += page.elements.filter(mayHideAChange).map(\.id)
                if page.hasMore { fetcher.observer(.fetched(records: listed.count, of: page.totalCount)) }
            }
        } catch SyncError.notFound(.route) where !totals.isEmpty {
            // The list has become shorter, and its last page is gone.
            return nil
        }
        guard totals == [nil] || totals == [listed.count + rowsWithoutID] else { return nil }
        if rowsWithoutID == 0 { try copy.overwrite(.delete(id: Recheck.missingID)) }
        try await fetcher.fetchAll(toFetchByID)
        return listed
    }

    /// A server with soft deletes still returns a deleted record when it is fetched by id, so that record can get into the
    /// copy. The copy's count is then too high, as it is after a restore. But after a restore the record cannot be fetched.
    /// - Returns: Whether exactly `count` such records were found and removed.
    func dropSoftDeletedRecords(count: Int) async throws -> Bool {
        var unlisted = try copy.confirmedIDs()
        try await forEachPage(from: .number(1), fetch: page) { page in
            unlisted.subtract(page.elements.map(\.id) + page.unreadable.compactMap(\.id))
        }
        guard unlisted.count == count else { return false }
        for id in unlisted where try await fetcher.fetch(id) == nil { return false }
        guard try !copy.state().mustRestart else { return false }
        for id in unlisted { try copy.overwrite(.delete(id: id)) }
        return true
    }

    /// Whether the row leaves out a value, and has no version or time that would show a change to that value.
    private func mayHideAChange(_ row: AnyRecord) -> Bool {
        row.lastChange == nil && !fetcher.server.guarantees.contains(.versions)
            && row.schema.fields.contains { row.fields[$0] == .unknown }
    }

    private func page(at position: PagePosition) async throws -> Page<AnyRecord> {
        try await fetcher.server.page(at: position, size: RecordQuery.largestPage)
    }
}
