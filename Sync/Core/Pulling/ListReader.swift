/// Updates a stored copy by fetching every page of the server's list. It is used where there is no feed.
///
/// Pages shift when someone writes meanwhile, so a pass can skip a record. The reader repeats the pass until the counts
/// agree. It removes a missing record only if the server says that it is gone, or if a second pass misses it too.
struct ListReader: Sendable {
    let fetcher: RecordFetcher
    private var copy: any StoredCopy { fetcher.copy }

    /// - Returns: The number of records that have changed.
    func read() async throws -> Int {
        let before = try copy.checksums()
        let restarts = try copy.state().mustRestart
        var unlisted: Set<String> = []
        for _ in 1...5 {
            guard let listed = try await readOnce(replacingEverything: restarts) else { continue }
            let missing = Set(try copy.checksums().keys).subtracting(listed)
            // These records can still be fetched by id, but the user may no longer list them.
            for id in missing.intersection(unlisted) { try copy.overwrite(.delete(id: id)) }
            let toRecheck = missing.subtracting(unlisted)
            try copy.add(toRecheck.map { Recheck(id: $0) })
            try await fetcher.settleRechecks()
            if unlisted.isEmpty {
                let unreadable = try copy.unreadableRows().compactMap(\.id)
                unlisted = Set(try copy.checksums().keys).intersection(toRecheck).subtracting(unreadable)
                guard unlisted.isEmpty else { continue }
            }
            try copy.updateState { state in
                state.isComplete = true
                state.asOf = .now
                if restarts { state.mustRestart = false }
            }
            let after = try copy.checksums()
            return after.count { before[$0.key] != $0.value } + before.keys.count { after[$0] == nil }
        }
        throw SyncError.listKeptChanging
    }

    /// - Returns: The ids in the list, or nil if the list changed during the pass.
    private func readOnce(replacingEverything: Bool) async throws -> Set<String>? {
        var listed: Set<String> = []
        var rowsWithoutID = 0
        var totals: Set<Int?> = []
        var toFetchByID: [String] = []
        let marker = try copy.marker()
        do {
            try await forEachPage(from: .number(1), fetch: page) { page in
                try copy.atomicallyUnflushed {
                    try fetcher.cache(
                        page.elements.map(Change.upsert), unreadable: page.unreadable, requestedAfter: marker
                    ) { row, stored in
                        stored?.version == row.version || replacingEverything
                    }
                    try copy.markStarted()
                }
                listed.formUnion(page.elements.map(\.id) + page.unreadable.compactMap(\.id))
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
        var unlisted = Set(try copy.checksums().keys)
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
