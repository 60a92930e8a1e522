import Domain

/// How far a watcher has reported one collection. It keeps its own place, since another process may move the copy's.
struct CollectionFollower {
    private let collection: SyncedCollection
    private var cursor: String?
    /// What was last reported, by id. Where the feed cannot tell what has changed, the copy is compared with this.
    private var reported: [String: Int]
    private var restores: Int

    /// Starts from where the stored copy is.
    init(_ collection: SyncedCollection) throws(AppError) {
        self.collection = collection
        let state = try collection.copy.state()
        cursor = state.cursor
        restores = state.restores
        reported = try collection.copy.checksums()
    }

    /// Hands `report` what has happened since the last call, a page at a time. It is called even if that is nothing.
    /// - Returns: Whether there was any news.
    mutating func catchUp(_ report: ([WatchEvent]) async -> Void) async throws(AppError) -> Bool {
        if cursor != nil, try !collection.copy.state().feedHasGaps {
            do { return try await readFeed(report) } catch {
                switch error {
                // The second is how a server refuses a cursor that it does not know.
                case .unsupported(.feed), .invalidInput: break
                default: throw error
                }
            }
        }
        try await collection.refreshCopy()
        await report(try compareWithCopy())
        return true
    }

    /// A restored server's feed has no news of what it has lost, and may hide new changes under old numbers.
    mutating func lookForRestore(_ report: ([WatchEvent]) async -> Void) async throws(AppError) {
        try await collection.refreshCopy()
        if try collection.copy.state().restores != restores { await report(try compareWithCopy()) }
    }

    private mutating func readFeed(_ report: ([WatchEvent]) async -> Void) async throws(AppError) -> Bool {
        let collection = collection
        var hasNews = false
        try await forEachPage(from: .cursor(cursor), fetch: collection.feedPage) { page async throws(AppError) in
            try collection.copy.apply(page.elements, unreadable: page.unreadable)
            for change in page.elements { reported[change.id] = change.record?.checksum }
            await report(
                page.elements.map { .change($0, in: collection.schema.name) }
                    + page.unreadable.map(WatchEvent.unreadable))
            hasNews = hasNews || !page.elements.isEmpty
            cursor = page.next.cursor
        }
        return hasNews
    }

    private mutating func compareWithCopy() throws(AppError) -> [WatchEvent] {
        var changes: [Change] = []
        var current: [String: Int] = [:]
        try collection.copy.forEachConfirmedRecord { record in
            current[record.id] = record.checksum
            if reported[record.id] != current[record.id] { changes.append(.upsert(record)) }
        }
        changes += reported.keys.filter { current[$0] == nil }.map(Change.delete)
        reported = current
        let state = try collection.copy.state()
        cursor = state.cursor
        restores = state.restores
        return changes.map { .change($0, in: collection.schema.name) }
    }
}
