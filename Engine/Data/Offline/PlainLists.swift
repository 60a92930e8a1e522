import EngineDomain

// With neither queries nor a feed, answering from the copy means reading every record first. The start of the plain
// list, oldest first, can be had for less, if the server shows that it sorts by the time of creation.
extension RemoteRecords {
    /// Nil where only the copy can answer.
    func plainPage(_ number: Int, of query: RecordQuery) async throws(AppError) -> Page<AnyRecord>? {
        guard let size = query.pageSize, query == RecordQuery(pageSize: size),
            capabilities.isDisjoint(with: [.queries, .feed])
        else { return nil }
        do { return try await orderedPage(number, size: size) } catch {
            // The server may refuse the order, or fail on it. Fetching every page asks for none.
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
        // A short list is soon walked, and that fills the copy too.
        guard let total = page.totalCount, page.hasMore, wanted < total else { return nil }
        var rows = page.elements
        while rows.count < wanted, page.hasMore, !page.elements.isEmpty, page.unreadable.isEmpty {
            page = try await self.page(of: ascending, at: page.next).value
            guard page.totalCount == total else { return nil }
            rows += page.elements
        }
        guard rows.count >= wanted, page.unreadable.isEmpty, Set(rows.map(\.id)).count == rows.count else { return nil }

        // Values that the rows leave out are fetched only for the copy.
        guard rows.allSatisfy({ row in schema.fields.allSatisfy { row.fields[$0] != .unknown } }) else { return nil }

        // A server that ignores the order begins with the same rows again.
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
    /// As the copy sorts them, where ids that are numbers settle a tie.
    fileprivate var areOldestFirst: Bool {
        let keys = map { ($0.createdAt, Int($0.id) ?? 0, $0.id) }
        return allSatisfy { $0.creation != nil } && zip(keys, keys.dropFirst()).allSatisfy { $0 < $1 }
    }
}
