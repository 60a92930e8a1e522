extension Catalogue {
    /// Brings the whole stored copy up to date, and returns how many changes that took. It never sends the outbox.
    @discardableResult
    func refreshCopy() async throws(AppError) -> Int {
        try await RequestOptions.asLongJob { () async throws(AppError) in
            var count = 0
            // A round that finds that the server has gone back empties the copy, and the next one fills it.
            for _ in 1...3 {
                count += try await capabilities.has(.feed) ? followFeed() : walkList()
                if try store.copyState().isComplete { return count }
            }
            throw .decoding(.listKeptChanging)
        }
    }

    func feedPage(at position: PagePosition) async throws(AppError) -> Page<Change> {
        try await server.changes(after: position.cursor, limit: Limits.pageSize)
    }

    private func followFeed() async throws(AppError) -> Int {
        let newest = try store.newestConfirmedItem()
        let isFirstRead = try store.copyState().cursor == nil && newest == nil
        try restartFeedForRowsWithoutID()
        var count = try await readFeed()
        try await settleRechecks()
        let state = try store.copyState()
        guard !isFirstRead, state.isComplete, try await !agreesWithServer(newest: newest) else { return count }
        // A change made a moment ago would explain that. If the feed has none, the server has gone back.
        count += try await readFeed()
        if try store.copyState().cursor == state.cursor { try startCopyAfresh() }
        return count
    }

    /// A restore from a backup undoes the newest change first, and usually alters the number of items too.
    private func agreesWithServer(newest: Item?) async throws(AppError) -> Bool {
        async let listed = capture(listedCount)
        let unreadable = try store.unreadableRows()
        var hasNewest = true
        if let newest, try store.confirmedItem(withID: newest.id) == newest,
            !unreadable.contains(where: { $0.id == newest.id.description })
        {
            hasNewest = try await reread(newest.id)?.isSameVersion(as: newest) == true
        }
        let count = try await listed.get()
        guard hasNewest else { return false }
        guard let count, unreadable.allSatisfy({ $0.id != nil }) else { return true }
        return try store.confirmedCount() == count
    }

    /// Such a row cannot be fetched by itself, so the only way to try it again is to read the whole feed.
    private func restartFeedForRowsWithoutID() throws(AppError) {
        guard try store.unreadableRows().contains(where: { $0.id == nil }) else { return }
        try store.atomically { () throws(AppError) in
            try store.overwrite(.delete(Recheck.unknownID))
            try store.setCopyState(CopyState(asOf: try store.copyState().asOf))
        }
    }

    /// Reads on from the copy's cursor to the end of the feed.
    private func readFeed() async throws(AppError) -> Int {
        var count = 0
        var hasStartedAfresh = false
        while true {
            var cursor = try store.copyState().cursor
            do {
                try await readFeed(after: &cursor, counting: &count)
                return count
            } catch {
                // Another process has moved the cursor, so go on from where it is now.
                if error == .decoding(.listKeptChanging) { continue }
                guard cursor != nil, !hasStartedAfresh, case .invalidInput = error else { throw error }
                try await confirmThatTheAPIAnswers()
                // The server no longer knows the cursor, so its data was replaced.
                try startCopyAfresh()
                hasStartedAfresh = true
            }
        }
    }

    /// A page commits together with its cursor, so an interrupted run resumes where it stopped. It commits only onto
    /// the cursor that it followed, so a copy never has a gap.
    private func readFeed(after cursor: inout String?, counting count: inout Int) async throws(AppError) {
        var total: Int?
        try await forEachPage(from: .cursor(cursor), fetch: feedPage) { page async throws(AppError) in
            try store.atomically { () throws(AppError) in
                var state = try store.copyState()
                guard state.cursor == cursor else { throw .decoding(.listKeptChanging) }
                state.cursor = page.next.cursor
                state.isComplete = state.isComplete || !page.hasMore
                state.asOf = page.hasMore ? state.asOf ?? .now : .now
                try store.apply(page.elements, unreadable: page.unreadable)
                try store.setCopyState(state)
            }
            // The total only sizes the progress bar.
            if page.hasMore, cursor == nil { total = try? await listedCount() }
            cursor = page.next.cursor
            count += page.elements.count
            if page.hasMore { activity?.report(.fetchingItems, done: count, of: total) }
        }
    }

    private func settleRechecks() async throws(AppError) {
        for recheck in try store.rechecks() where recheck.id != Recheck.unknownID {
            do {
                let wasStored = try store.confirmedItem(withID: recheck.id) != nil
                let item = try await reread(recheck.id)
                if item == nil || !wasStored { try store.overwrite(item.map(Change.upsert) ?? .delete(recheck.id)) }
            } catch {
                // A row that still cannot be read stays for next time, and holds up no other.
                guard recheck.unreadableField == nil || error == .cancelled else { continue }
                guard case .decoding(.field(let field)) = error else { throw error }
                try store.add([Recheck(id: recheck.id, unreadableField: field)])
            }
        }
    }

    /// Without a feed, every item is fetched. Pages shift under a concurrent write and can skip an item, so the walk
    /// is repeated until its counts agree, and a missing item is dropped only when the server says that it is gone.
    private func walkList() async throws(AppError) -> Int {
        let before = try store.confirmedChecksums()
        for _ in 1...5 {
            guard let seen = try await walkListOnce() else { continue }
            let unlisted = try store.confirmedChecksums().keys.filter { !seen.contains($0) }
            try store.add(unlisted.map { Recheck(id: $0) })
            try store.setCopyState(CopyState(isComplete: true, asOf: .now))
            try await settleRechecks()
            let after = try store.confirmedChecksums()
            return after.count { before[$0.key] != $0.value } + before.keys.count { after[$0] == nil }
        }
        throw .decoding(.listKeptChanging)
    }

    /// Returns the ids in the list, or nil if it changed on the way.
    private func walkListOnce() async throws(AppError) -> Set<ItemID>? {
        var seen: Set<ItemID> = []
        var rowsWithoutID = 0
        var totals: Set<Int?> = []
        do {
            try await forEachPage(from: .cursor(nil), fetch: listPage) { page throws(AppError) in
                try store.atomically { () throws(AppError) in
                    try store.apply(page.elements.map(Change.upsert), unreadable: page.unreadable)
                    try store.noteBegun()
                    // Here an item can change and keep its version, which is no reason to fetch it again.
                    let doubted = Set(try store.rechecks().map(\.id))
                    for item in page.elements where doubted.contains(item.id) {
                        guard try store.confirmedItem(withID: item.id)?.version == item.version else { continue }
                        try store.overwrite(.upsert(item))
                    }
                }
                seen.formUnion(page.elements.map(\.id) + page.unreadable.compactMap { $0.id.map(ItemID.init) })
                rowsWithoutID += page.unreadable.count { $0.id == nil }
                totals.insert(page.totalCount)
                if page.hasMore { activity?.report(.fetchingItems, done: seen.count, of: page.totalCount) }
            }
        } catch {
            // A list that shrinks loses its last page.
            guard error == .notFound(.route), !totals.isEmpty else { throw error }
            return nil
        }
        guard totals == [nil] || totals == [seen.count + rowsWithoutID] else { return nil }
        if rowsWithoutID == 0 { try store.overwrite(.delete(Recheck.unknownID)) }
        return seen
    }

    private func listPage(at position: PagePosition) async throws(AppError) -> Page<Item> {
        try await server.items(matching: ItemQuery(pageSize: Limits.pageSize), at: position)
    }
}
