/// How far a watcher has reported one collection. It keeps its own place, since another process may move the copy's.
struct CollectionFollower {
    private let collection: SyncedCollection
    private var cursor: String?
    /// Without a feed, what was last reported, by id.
    private var checksums: [String: Int]?

    /// Starts from where the stored copy is.
    init(_ collection: SyncedCollection) throws(AppError) {
        self.collection = collection
        cursor = try collection.copy.state().cursor
    }

    /// Hands `report` what has happened since the last call, a page at a time. It is called even if that is nothing.
    mutating func catchUp(wasAway: Bool, _ report: ([WatchEvent]) async -> Void) async throws(AppError) {
        if let checksums { return await report(try await compareWithList(checksums)) }
        // The server may have been restored while it was away. The copy's cursor is then a good one.
        if wasAway { try await collection.refreshCopy() }
        let copysCursor = try collection.copy.state().cursor
        let ownCursor = cursor
        do { try await readFeed(report) } catch {
            if error == .unsupported(.feed) {
                return await report(try await compareWithList(try collection.copy.checksums()))
            }
            guard case .invalidInput = error else { throw error }
            try await collection.refreshCopy()
            cursor = try collection.copy.state().cursor
            await report([])
        }
        if wasAway, cursor == ownCursor { cursor = copysCursor }
    }

    private mutating func readFeed(_ report: ([WatchEvent]) async -> Void) async throws(AppError) {
        let collection = collection
        try await forEachPage(from: .cursor(cursor), fetch: collection.feedPage) { page async throws(AppError) in
            try collection.copy.apply(page.elements, unreadable: page.unreadable)
            await report(
                page.elements.map { .change($0, in: collection.schema.name) }
                    + page.unreadable.map(WatchEvent.unreadable))
            cursor = page.next.cursor
        }
    }

    private mutating func compareWithList(_ reported: [String: Int]) async throws(AppError) -> [WatchEvent] {
        try await collection.refreshCopy()
        var changes: [Change] = []
        var current: [String: Int] = [:]
        try collection.copy.forEachConfirmedRecord { record in
            current[record.id] = record.checksum
            if reported[record.id] != current[record.id] { changes.append(.upsert(record)) }
        }
        changes += reported.keys.filter { current[$0] == nil }.map(Change.delete)
        checksums = current
        return changes.map { .change($0, in: collection.schema.name) }
    }
}
