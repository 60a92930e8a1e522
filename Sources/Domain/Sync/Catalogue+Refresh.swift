extension Catalogue {
    /// Brings the whole stored copy up to date, and returns how many changes that took. It never sends the outbox.
    @discardableResult
    func refreshCopy() async throws(AppError) -> Int {
        guard capabilities.has(.feed) else { return try await walkList() }
        let cursor = try store.copyState().cursor
        do { return try await readFeed(after: cursor, startsOver: false) } catch {
            // The server no longer knows the cursor, so its data was replaced.
            guard cursor != nil, case .invalidInput = error else { throw error }
            return try await readFeed(after: nil, startsOver: true)
        }
    }

    func feedPage(at position: PagePosition) async throws(AppError) -> Page<Change> {
        try await server.changes(after: position.cursor, limit: Limits.pageSize)
    }

    /// Each page commits together with its cursor, so an interrupted run resumes where it stopped.
    private func readFeed(after cursor: String?, startsOver: Bool) async throws(AppError) -> Int {
        var count = 0
        var total: Int?
        try await forEachPage(from: .cursor(cursor), fetch: feedPage) { page async throws(AppError) in
            try store.atomically { () throws(AppError) in
                if startsOver, count == 0 { try store.forgetCopy() }
                var state = try store.copyState()
                state.cursor = page.next.cursor
                state.isComplete = state.isComplete || !page.hasMore
                state.asOf = page.hasMore ? state.asOf ?? .now : .now
                try store.apply(page.elements)
                try store.setCopyState(state)
            }
            if page.hasMore, count == 0, cursor == nil {
                // The total only sizes the progress bar.
                total = try? await server.items(matching: ItemQuery(pageSize: 1), at: .number(1)).totalCount
            }
            count += page.elements.count
            if page.hasMore { activity?.report(.fetchingItems, done: count, of: total) }
        }
        return count
    }

    /// Without a feed, every item is fetched. Pages shift under a concurrent write and can skip an item, so the walk
    /// is repeated until its counts agree, and a missing item is dropped only when the server says that it is gone.
    private func walkList() async throws(AppError) -> Int {
        let before = try store.confirmedVersions()
        for _ in 1...3 {
            var seen: [ItemID: Int] = [:]
            var totals: Set<Int?> = []
            try await forEachPage(from: .cursor(nil), fetch: listPage) { page throws(AppError) in
                if let problem = remember(page.elements) { throw problem }
                for item in page.elements { seen[item.id] = item.version }
                totals.insert(page.totalCount)
                if page.hasMore { activity?.report(.fetchingItems, done: seen.count, of: page.totalCount) }
            }
            guard totals == [nil] || totals == [seen.count] else { continue }

            var count = seen.count { before[$0.key] != $0.value }
            // Stored and not listed, or listed and recorded as deleted: the server is asked which is true.
            for id in Set(try store.confirmedVersions().keys).symmetricDifference(seen.keys) {
                let item = try await itemUnlessGone(id)
                if item != nil { try store.forgetDeletion(of: id) }
                try store.apply([item.map(Change.upsert) ?? .delete(id)])
                if seen[id] == nil, item?.version != before[id] { count += 1 }
            }
            try store.setCopyState(CopyState(isComplete: true, asOf: .now))
            return count
        }
        throw .decoding(.listKeptChanging)
    }

    private func listPage(at position: PagePosition) async throws(AppError) -> Page<Item> {
        try await server.items(matching: ItemQuery(pageSize: Limits.pageSize), at: position)
    }
}
