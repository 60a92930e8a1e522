import EngineDomain

// If a server has neither queries nor a feed, answering from the stored copy means fetching every record first. The
// first pages of the unfiltered list, oldest first, can be fetched with fewer requests, if the server proves that it
// sorts by the time of creation.
extension RemoteRecords {
    /// Returns a page of the unfiltered list, or nil if only the stored copy can answer the query.
    func plainPage(_ number: Int, of query: RecordQuery) async throws(AppError) -> Page<AnyRecord>? {
        guard let size = query.pageSize, query == RecordQuery(pageSize: size),
            capabilities.isDisjoint(with: [.queries, .feed])
        else { return nil }
        do { return try await orderedPage(number, size: size) } catch {
            // The server may reject the sort order, or fail on it. Fetching every page needs no order, so fall back to
            // that.
            switch error {
            case .invalidInput, .server(.failed): return nil
            default: throw error
            }
        }
    }

    private func orderedPage(_ number: Int, size: Int) async throws(AppError) -> Page<AnyRecord>? {
        let wanted = number * size
        var ascending = RecordQuery(pageSize: min(wanted, RecordQuery.largestPage))
        ascending.needsServersOrder = true
        var page = try await self.page(of: ascending, at: .number(1)).value
        // For a short list, fetching every page is quick and also fills the stored copy.
        guard let total = page.totalCount, page.hasMore, wanted < total else { return nil }
        var rows = page.elements
        while rows.count < wanted, page.hasMore, !page.elements.isEmpty, page.unreadable.isEmpty {
            page = try await self.page(of: ascending, at: page.next).value
            guard page.totalCount == total else { return nil }
            rows += page.elements
        }
        guard rows.count >= wanted, page.unreadable.isEmpty, Set(rows.map(\.id)).count == rows.count else { return nil }

        // Values that the list leaves out are fetched only when the stored copy is filled.
        guard rows.allSatisfy({ row in schema.fields.allSatisfy { row.fields[$0] != .unknown } }) else { return nil }

        // Test that the server really sorts: if it ignores the order, newest first begins with the same rows.
        var descending = RecordQuery(pageSize: size)
        descending.needsServersOrder = true
        descending.sorts = [RecordQuery.Sort(.createdAt, isDescending: true)]
        let newest = try await self.page(of: descending, at: .number(1)).value.elements
        guard let last = newest.first, last.id != rows[0].id,
            (rows + [last]).areOldestFirst, newest.allSatisfy({ $0.createdAt <= last.createdAt })
        else { return nil }
        return Page(Array(rows[wanted - size..<wanted]), number: number, size: size, totalCount: total)
    }
}

extension [AnyRecord] {
    /// Whether the records are in the stored copy's order: by time of creation, and then by id, with numeric ids
    /// compared as numbers.
    fileprivate var areOldestFirst: Bool {
        let keys = map { ($0.createdAt, Int($0.id) ?? 0, $0.id) }
        return allSatisfy { $0.creation != nil } && zip(keys, keys.dropFirst()).allSatisfy { $0 < $1 }
    }
}
