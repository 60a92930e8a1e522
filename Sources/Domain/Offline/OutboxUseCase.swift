/// An outbox entry as the user needs to see it.
public struct OutboxLine: Equatable, Sendable {
    public let entry: OutboxEntry
    public let isParked: Bool
    /// For an unknown create that cannot be resent safely: the server's items that it may have become.
    public let likelyMatches: [Item]

    public init(entry: OutboxEntry, isParked: Bool, likelyMatches: [Item] = []) {
        self.entry = entry
        self.isParked = isParked
        self.likelyMatches = likelyMatches
    }
}

/// Shows the unsent writes, and lets the user settle them.
public protocol OutboxUseCase: Sendable {
    func lines(_ policy: OfflinePolicy) async throws(AppError) -> [OutboxLine]
    /// Sends an entry again, with its key unchanged. One that could be doubled by that needs `resolve`.
    func retry(_ number: Int) async throws(AppError) -> WriteResult
    /// Returns what went: discarding a create takes the later writes to its item with it.
    func discard(_ number: Int) async throws(AppError) -> [OutboxEntry]
    func resolve(_ number: Int, for side: Merge.Side, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult
}

/// Settles entries while holding the sending turn, so that none changes while it is on the wire.
public struct SettlingOutbox: OutboxUseCase {
    private let catalogue: Catalogue
    private var store: any ItemStore { catalogue.store }

    public init(catalogue: Catalogue) { self.catalogue = catalogue }

    public func lines(_ policy: OfflinePolicy) async throws(AppError) -> [OutboxLine] {
        do {
            let entries = try store.entries(from: 0, limit: .max)
            // The outbox must be readable with no server, so matches then come from the copy as it is.
            if policy != .always, entries.contains(where: isDoubtfulCreate) { _ = try? await catalogue.refreshCopy() }
            return try entries.map { entry throws(AppError) in
                OutboxLine(
                    entry: entry, isParked: entry.isParked(on: catalogue.capabilities),
                    likelyMatches: try likelyMatches(for: entry))
            }
        } catch { throw error.noted() }
    }

    public func retry(_ number: Int) async throws(AppError) -> WriteResult {
        try await withEntry(number) { entry async throws(AppError) in
            if isDoubtfulCreate(entry) { throw .outcomeUnknown(cause: nil, entry: number) }
            return try await send(entry)
        }
    }

    public func discard(_ number: Int) async throws(AppError) -> [OutboxEntry] {
        try await withEntry(number) { entry throws(AppError) in
            try store.atomically { () throws(AppError) in
                let going = entry.write.isCreate ? try store.entries(for: entry.write.itemID) : [entry]
                for entry in going.reversed() { try store.discard(entry) }
                return going
            }
        }
    }

    public func resolve(_ number: Int, for side: Merge.Side, _ policy: OfflinePolicy) async throws(AppError)
        -> WriteResult
    {
        try await withEntry(number) { entry async throws(AppError) in
            if isDoubtfulCreate(entry) { return side == .mine ? try await send(entry) : try await adoptMatch(entry) }
            guard case .conflict(let theirs) = entry.state else { throw .invalid(Field("entry"), .notInConflict) }
            guard let resolved = entry.after(Merge(resolving: entry.write, theirs: theirs, for: side), theirs: theirs)
            else {
                try store.removeEntry(number)
                return .saved(theirs)
            }
            try replace(entry, with: resolved)
            guard policy == .always else { return try await send(resolved) }
            return .queued(try store.item(withID: resolved.write.itemID), entry: number, reason: nil)
        }
    }

    private func withEntry<Value>(_ number: Int, _ body: (OutboxEntry) async throws(AppError) -> Value)
        async throws(AppError) -> Value
    {
        do throws(AppError) {
            let turn = try await store.takeSendingTurn()
            defer { turn.end() }
            guard let entry = try store.entry(number) else { throw .notFound(.outboxEntry(number)) }
            return try await body(entry)
        } catch { throw error.noted() }
    }

    private func send(_ entry: OutboxEntry) async throws(AppError) -> WriteResult {
        let delivery = try await OutboxSender(catalogue, trustsCopy: false).send(through: entry)
        if case .left(_, let error) = delivery { throw error }
        return .saved(delivery.savedItem)
    }

    /// An edit of a deleted item comes back as a create under a new id, and the later writes follow it there.
    private func replace(_ entry: OutboxEntry, with resolved: OutboxEntry) throws(AppError) {
        try store.atomically { () throws(AppError) in
            try store.update(resolved)
            guard resolved.write.isCreate else { return }
            for var later in try store.entries(for: entry.write.itemID) {
                later.write = later.write.following(resolved.write, savedAs: resolved.write.base)
                try store.update(later)
            }
        }
    }

    /// The user says that the create did arrive, as the newest item that looks like it.
    private func adoptMatch(_ entry: OutboxEntry) async throws(AppError) -> WriteResult {
        if !RequestOptions.current.isOffline { try await catalogue.refreshCopy() }
        guard let match = try likelyMatches(for: entry).first else { throw .notFound(.item(entry.write.itemID)) }
        try store.atomically { () throws(AppError) in
            try store.removeEntry(entry.number)
            try store.confirm(entry.write, savedAs: match)
        }
        return .saved(match)
    }

    private func isDoubtfulCreate(_ entry: OutboxEntry) -> Bool {
        entry.state == .unknown && entry.isParked(on: catalogue.capabilities)
    }

    /// Items with the same name and price that no other write from here has made: exact twins first, then the newest.
    private func likelyMatches(for entry: OutboxEntry) throws(AppError) -> [Item] {
        guard isDoubtfulCreate(entry) else { return [] }
        let mine = entry.write.base.fields
        var query = ItemQuery(text: mine.name, pageSize: nil)
        query.isDescending = true
        var named: [Item] = []
        for item in try store.items(matching: query, page: 1).elements
        where item.version > 0 && item.fields.name == mine.name && item.fields.price == mine.price {
            if try !store.wasCreatedHere(item.id) { named.append(item) }
        }
        return Array((named.filter { $0.fields == mine } + named.filter { $0.fields != mine }).prefix(5))
    }
}
