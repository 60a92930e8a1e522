/// One account's catalogue in both its places, the server and the stored copy. The item use cases share it.
public struct Catalogue: Sendable {
    let server: any ItemRepository
    let store: any ItemStore
    let archive: any CopyArchive
    let capabilities: Capabilities
    let activity: (any ActivityObserver)?

    public init(
        server: any ItemRepository, store: any ItemStore, archive: any CopyArchive, capabilities: Capabilities,
        activity: (any ActivityObserver)? = nil
    ) {
        self.server = server
        self.store = store
        self.archive = archive
        self.capabilities = capabilities
        self.activity = activity
    }

    func storedItem(_ id: ItemID) throws(AppError) -> Item {
        let current = try store.currentID(for: id)
        if let item = try store.item(withID: current) { return item }
        if let row = try store.unreadableRows().first(where: { $0.id == current.description }) {
            throw .decoding(.unreadableItems([row]))
        }
        let isKnownGone = try store.copyState().isComplete ? true : !store.entries(for: current).isEmpty
        throw isKnownGone ? .notFound(.item(id)) : .networkUnavailable(.notStored)
    }

    /// The server's item, with any unsent writes on top.
    ///
    /// A 404 does not drop the stored item. A proxy can answer 404 too, and the feed would never send the item again.
    func freshItem(_ id: ItemID) async throws(AppError) -> Snapshot<Item> {
        // If the store cannot be read, storing the answer fails too, and that is reported.
        let current = (try? store.currentID(for: id)) ?? id
        let unsent = (try? store.entries(for: current)) ?? []
        let before = try? store.confirmedItem(withID: current)
        let confirmed = unsent.first?.write.isCreate == true ? nil : try await server.item(withID: current)
        var problem: AppError?
        if let confirmed {
            do { try accept(confirmed, inPlaceOf: before) } catch { problem = error }
        }
        guard let item = OutboxEntry.overlay(unsent, on: confirmed) else { throw .notFound(.item(id)) }
        return Snapshot(item, storageProblem: problem)
    }

    /// Stores items that a read brought. A failure is returned, not thrown, since the read itself succeeded.
    func remember(_ items: [Item]) -> AppError? {
        do {
            try store.atomically { () throws(AppError) in
                try store.apply(items.map(Change.upsert))
                try store.noteBegun()
            }
            return nil
        } catch { return error }
    }

    /// Fetches and stores one item. Returns nil if the API itself says that there is none.
    func reread(_ id: ItemID) async throws(AppError) -> Item? {
        let before = try store.confirmedItem(withID: id)
        let fresh: Item
        do { fresh = try await server.item(withID: id) } catch {
            guard error.isRefusal else { throw error }
            try await confirmThatTheAPIAnswers()
            guard case .notFound = error else { throw error }
            return nil
        }
        try accept(fresh, inPlaceOf: before)
        return fresh
    }

    /// A refusal's body does not tell who sent it. It is believed only if the list answers readably right afterwards.
    func confirmThatTheAPIAnswers() async throws(AppError) {
        do { _ = try await listedCount() } catch {
            if case .decoding = error { throw .server(.intercepted) }
            throw error.isRefusal ? .server(.intercepted) : error
        }
    }

    func listedCount() async throws(AppError) -> Int? {
        try await server.items(matching: ItemQuery(pageSize: 1), at: .number(1)).totalCount
    }

    /// The old copy may be the last one of what the server has lost, so it is saved before it is emptied.
    func startCopyAfresh() throws(AppError) {
        let path: String? = try store.atomically { () throws(AppError) in
            let path = try store.newestConfirmedItem() == nil ? nil : try archive.save(store)
            try store.forgetCopy()
            return path
        }
        if let path { activity?.observe(.serverWentBack(savedCopy: path)) }
    }

    /// `before` is what the copy held when the request left. The answer is later than that, so it wins.
    private func accept(_ fresh: Item, inPlaceOf before: Item?) throws(AppError) {
        try store.atomically { () throws(AppError) in
            guard let before, try store.confirmedItem(withID: fresh.id) == before else {
                try store.apply([.upsert(fresh)])
                return try store.noteBegun()
            }
            let wentBack = capabilities.has(.versions) ? fresh.contradicts(before) : fresh.version < before.version
            if wentBack { try startCopyAfresh() }
            try store.overwrite(.upsert(fresh))
        }
    }
}
