import StrataDomain

// Without a feed, every record is fetched. Pages shift under a concurrent write and can skip a record, so the walk is
// repeated until its counts agree, and a missing record is dropped only when the server says that it is gone, or
// a second walk lacks it too.
extension SyncedCollection {
    /// Returns the number of changes.
    func walkList() async throws(AppError) -> Int {
        let before = try copy.checksums()
        let restarts = try copy.state().mustRestart
        var unlisted: Set<String> = []
        for _ in 1...5 {
            guard let listed = try await walkListOnce(replacingEverything: restarts) else { continue }
            let missing = Set(try copy.checksums().keys).subtracting(listed)
            // These can still be read, but the user may no longer list them.
            for id in missing.intersection(unlisted) { try copy.overwrite(.delete(id: id)) }
            let doubted = missing.subtracting(unlisted)
            try copy.add(doubted.map { Recheck(id: $0) })
            try await settleRechecks()
            if unlisted.isEmpty {
                let unreadable = try copy.unreadableRows().compactMap(\.id)
                unlisted = Set(try copy.checksums().keys).intersection(doubted).subtracting(unreadable)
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
        throw .decoding(.listKeptChanging)
    }

    /// Returns the ids in the list, or nil if it changed on the way.
    private func walkListOnce(replacingEverything: Bool) async throws(AppError) -> Set<String>? {
        var listed: Set<String> = []
        var rowsWithoutID = 0
        var totals: Set<Int?> = []
        var toFetchWhole: [String] = []
        do {
            try await forEachPage(from: .number(1), fetch: listPage) { page throws(AppError) in
                try store(page, replacingEverything: replacingEverything)
                listed.formUnion(page.elements.map(\.id) + page.unreadable.compactMap(\.id))
                rowsWithoutID += page.unreadable.count { $0.id == nil }
                totals.insert(page.totalCount)
                toFetchWhole += page.elements.filter(mayHideAChange).map(\.id)
                if page.hasMore { activity?.report(.fetchingRecords, done: listed.count, of: page.totalCount) }
            }
        } catch {
            // A list that shrinks loses its last page.
            guard error == .notFound(.route), !totals.isEmpty else { throw error }
            return nil
        }
        guard totals == [nil] || totals == [listed.count + rowsWithoutID] else { return nil }
        if rowsWithoutID == 0 { try copy.overwrite(.delete(id: Recheck.missingID)) }
        try await fetchWholeRecords(toFetchWhole)
        return listed
    }

    /// A server that deletes softly still answers for a record that it no longer lists, so reading one by its id can put
    /// it in the copy. Such records explain a count that is too high, where a restore would have removed them altogether.
    /// - Returns: Whether they account for the whole difference, and have been dropped.
    func dropUnlistedRecords(count: Int) async throws(AppError) -> Bool {
        var unlisted = Set(try copy.checksums().keys)
        try await forEachPage(from: .number(1), fetch: listPage) { page in
            unlisted.subtract(page.elements.map(\.id) + page.unreadable.compactMap(\.id))
        }
        guard unlisted.count == count else { return false }
        for id in unlisted where try await reread(id) == nil { return false }
        guard try !copy.state().mustRestart else { return false }
        for id in unlisted { try copy.overwrite(.delete(id: id)) }
        return true
    }

    private func store(_ page: Page<AnyRecord>, replacingEverything: Bool) throws(AppError) {
        try copy.atomicallyUnflushed { () throws(AppError) in
            try copy.apply(page.elements.map(Change.upsert), unreadable: page.unreadable)
            try copy.markStarted()
            // Here a record can change and keep its version, which is no reason to fetch it again.
            let doubted = Set(try copy.rechecks().map(\.id))
            for record in page.elements where doubted.contains(record.id) {
                guard try copy.confirmedRecord(withID: record.id)?.version == record.version || replacingEverything
                else { continue }
                try copy.overwrite(.upsert(record))
            }
        }
    }

    private func listPage(at position: PagePosition) async throws(AppError) -> Page<AnyRecord> {
        try await server.page(of: RecordQuery(pageSize: RecordQuery.largestPage), at: position).value
    }
}
