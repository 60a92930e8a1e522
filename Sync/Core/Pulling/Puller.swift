/// Updates the stored copies from the server. It never sends the outbox.
package struct Puller: Sendable {
    /// What updating several copies has achieved.
    package struct Report: Sendable {
        package var changes = 0
        /// The collections whose copies are up to date now.
        package var fresh: Set<CollectionName> = []
        /// The first failure.
        package var failure: SyncError?
        fileprivate var isCutOff = false
    }

    let fetchers: [RecordFetcher]

    package func fetcher(for name: CollectionName) throws -> RecordFetcher {
        guard let found = fetchers.first(where: { $0.schema.name == name }) else {
            throw SyncError.noCollection(name.plural)
        }
        return found
    }

    /// Updates one copy: from the feed if there is one, and otherwise from the whole list.
    /// - Returns: The number of changes.
    @discardableResult
    package func refresh(_ name: CollectionName) async throws -> Int {
        let fetcher = try fetcher(for: name)
        var count = 0
        // If a round finds that the server has been restored, the next round reads from the start.
        for _ in 1...3 {
            do {
                count += try await FeedReader(fetcher: fetcher).read()
                count += try await findDeletesIfDue(with: fetcher)
            } catch SyncError.noFeed {
                // The copy will no longer match what the feed has reported, so the cursor cannot be used again.
                try fetcher.copy.updateState { $0.cursor = nil }
                count += try await ListReader(fetcher: fetcher).read()
            }
            if try !fetcher.copy.state().mustRestart { try await fetchValuesThatRowsLeftOut(with: fetcher) }
            if try !fetcher.copy.state().mustRestart { return count }
        }
        throw SyncError.listKeptChanging
    }

    /// As `refresh`, but returns nil for a collection that the server does not have, and whose copy is empty.
    package func refreshIfServed(_ name: CollectionName) async throws -> Int? {
        do { return try await refresh(name) } catch SyncError.noCollection(name.plural) {
            guard try fetcher(for: name).copy.confirmedCount() == 0 else { throw SyncError.noCollection(name.plural) }
            return nil
        }
    }

    /// Updates several copies. A failure stops the others only if it concerns the whole server.
    package func refresh(_ wanted: [LocalCollection]) async -> Report {
        var report = Report()
        // Following a feed is mostly waiting, so those run concurrently. Long reads run one after another.
        let following = wanted.filter { (try? $0.copy.state())?.followsFeed == true }.map(\.schema.name)
        await refreshConcurrently(following, &report)
        for name in wanted.map(\.schema.name) where !following.contains(name) {
            await refreshConcurrently([name], &report)
        }
        // A later collection may have revealed a restore, which affects the earlier ones too.
        for collection in wanted where report.fresh.contains(collection.schema.name) {
            if (try? collection.copy.state())?.mustRestart != false {
                await refreshConcurrently([collection.schema.name], &report)
            }
        }
        return report
    }

    private func refreshConcurrently(_ names: [CollectionName], _ report: inout Report) async {
        guard !report.isCutOff else { return }
        for (name, result) in zip(names, await names.concurrentMap(refreshIfServed)) {
            switch result {
            case .success(let changes):
                report.changes += changes ?? 0
                report.fresh.insert(name)
            case .failure(let error):
                report.fresh.remove(name)
                report.failure = report.failure ?? error
                if !error.isLimitedToOneRoute, error != .noCollection(name.plural) { report.isCutOff = true }
            }
        }
    }

    /// Finds the deletes that the feed has not reported, by fetching every page of the list.
    private func findDeletesIfDue(with fetcher: RecordFetcher) async throws -> Int {
        guard let listings = fetcher.listings else { return 0 }
        if let last = try listings.lastListing(of: fetcher.schema.name) {
            // If the clock has gone back, the age of the last listing is not known.
            guard let interval = fetcher.server.listingInterval, .now - last >= interval || last > .now else {
                return 0
            }
        }
        let count = try await ListReader(fetcher: fetcher).read()
        try listings.setLastListing(.now, of: fetcher.schema.name)
        return count
    }

    /// A row of a list may leave out a JSON key because the value is empty, or because lists never include that field.
    /// Only the whole record shows which is true, so each such record is fetched by its id.
    private func fetchValuesThatRowsLeftOut(with fetcher: RecordFetcher) async throws {
        guard try !fetcher.copy.idsLacking(fetcher.schema.fields).isEmpty else { return }
        var lacking = fetcher.schema.fields.filter(\.canBeEmpty)
        // If a whole record lacks a field that cannot be empty, the server does not have that field. Its value would stay
        // unknown, so fetching every record would gain nothing.
        for field in fetcher.schema.fields where !field.canBeEmpty {
            guard let id = try fetcher.copy.idsLacking([field]).first, let whole = try await fetcher.fetch(id) else {
                continue
            }
            if whole.fields[field] != .unknown { lacking.append(field) }
        }
        try await fetcher.fetchAll(try fetcher.copy.idsLacking(lacking))
    }
}
