/// One account's catalogue in both its places, the server and the stored copy. The item use cases share it.
public struct Catalogue: Sendable {
    let server: any ItemRepository
    let store: any ItemStore
    let capabilities: Capabilities
    let activity: (any ActivityObserver)?

    public init(
        server: any ItemRepository, store: any ItemStore, capabilities: Capabilities,
        activity: (any ActivityObserver)? = nil
    ) {
        self.server = server
        self.store = store
        self.capabilities = capabilities
        self.activity = activity
    }

    func storedItem(_ id: ItemID) throws(AppError) -> Item {
        let current = try store.currentID(for: id)
        if let item = try store.item(withID: current) { return item }
        let isKnownGone = try store.copyState().isComplete ? true : !store.entries(for: current).isEmpty
        throw isKnownGone ? .notFound(.item(id)) : .networkUnavailable(.notStored)
    }

    /// The server's item, with any unsent writes on top.
    ///
    /// A 404 does not drop the stored item. A proxy can answer 404 too, and the feed would never send the item again.
    func freshItem(_ id: ItemID) async throws(AppError) -> Snapshot<Item> {
        // If the store cannot be read, `remember` reports it.
        let current = (try? store.currentID(for: id)) ?? id
        let unsent = (try? store.entries(for: current)) ?? []
        let confirmed = unsent.first?.write.isCreate == true ? nil : try await server.item(withID: current)
        let problem = remember(confirmed.map { [$0] } ?? [])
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

    /// The server's item, or nil if it says that there is none.
    func itemUnlessGone(_ id: ItemID) async throws(AppError) -> Item? {
        do { return try await server.item(withID: id) } catch {
            guard case .notFound = error else { throw error }
            return nil
        }
    }
}
