/// Tracks which changes of one collection a watcher has reported. The follower keeps its own feed cursor, because
/// another process may advance the cursor of the stored copy.
struct CollectionFollower {
    private let collection: LocalCollection
    private let puller: Puller
    private var cursor: String?
    /// The last reported state of each record, by id. If the feed is unusable, the stored copy is compared with this.
    private var reported: [String: Seen] = [:]
    private var restores: Int

    /// Starts from the stored copy's current cursor and records.
    init(_ collection: LocalCollection, puller: Puller) throws {
        self.puller = puller
        self.collection = collection
        let state = try collection.copy.state()
        cursor = state.cursor
        restores = state.restores
        try collection.copy.forEachConfirmedRecord { reported[$0.id] = Seen($0) }
    }

    /// Enough of a record to say later what has changed, in little memory.
    private struct Seen: Equatable {
        let title: String
        let version: Int
        let hashes: [Int]

        init(_ record: AnyRecord) {
            title = record.title
            version = record.version
            hashes = record.schema.editableFields.map { record.fields[$0].hashValue }
        }
    }

    private mutating func note(_ change: Change) -> WatchedChange {
        let (old, new) = (reported[change.id], change.record.map(Seen.init))
        reported[change.id] = new
        let fields = zip(collection.schema.editableFields, zip(old?.hashes ?? [], new?.hashes ?? []))
            .filter { $1.0 != $1.1 && change.record?.fields[$0] != .unknown }
        return WatchedChange(change: change, formerTitle: old?.title, fields: fields.map(\.0))
    }

    private mutating func events(for changes: [Change]) -> [WatchEvent] {
        changes.isEmpty ? [] : [.changes(changes.map { note($0) }, in: collection.schema.name)]
    }

    /// Calls `report` with the events since the last call, one page at a time. `report` is called even if there are no
    /// events.
    /// - Returns: Whether the feed had any changes. Always true if the stored copy was compared instead.
    mutating func catchUp(_ report: ([WatchEvent]) async -> Void) async throws -> Bool {
        if cursor != nil, try !collection.copy.state().feedHasGaps {
            do { return try await readFeed(report) } catch SyncError.noFeed, SyncError.invalidValues {
                // The feed is gone, or the server no longer knows the cursor. The copy is compared instead.
            }
        }
        try await refresh()
        await report(try compareWithCopy())
        return true
    }

    /// Syncs the copy, and reports the differences if the server was restored from a backup. The feed of a restored
    /// server does not report lost records, and new changes may be missed because they reuse old sequence numbers.
    mutating func lookForRestore(_ report: ([WatchEvent]) async -> Void) async throws {
        try await refresh()
        if try collection.copy.state().restores != restores { await report(try compareWithCopy()) }
    }

    private func refresh() async throws {
        _ = try await RequestOptions.asLongJob { try await puller.refresh(collection.schema.name) }
    }

    private mutating func readFeed(_ report: ([WatchEvent]) async -> Void) async throws -> Bool {
        var hasNews = false
        try await FeedReader(fetcher: puller.fetcher(for: collection.schema.name)).follow(after: cursor) { page in
            await report(events(for: page.elements) + page.unreadable.map(WatchEvent.unreadable))
            hasNews = hasNews || !page.elements.isEmpty
            cursor = page.next.cursor
        }
        return hasNews
    }

    private mutating func compareWithCopy() throws -> [WatchEvent] {
        var changes: [Change] = []
        var current: Set<String> = []
        try collection.copy.forEachConfirmedRecord { record in
            current.insert(record.id)
            if reported[record.id] != Seen(record) { changes.append(.upsert(record)) }
        }
        changes += reported.keys.filter { !current.contains($0) }.map(Change.delete)
        let state = try collection.copy.state()
        cursor = state.cursor
        restores = state.restores
        return events(for: changes)
    }
}
