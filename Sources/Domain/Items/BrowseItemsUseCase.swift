/// Lists, searches and shows items.
public protocol BrowseItemsUseCase: Sendable {
    func list(_ query: ItemQuery, at pager: Pager<Item>, _ policy: OfflinePolicy, preview: Preview<Page<Item>>)
        async throws(AppError) -> Snapshot<Page<Item>>
    func item(withID id: ItemID, _ policy: OfflinePolicy, preview: Preview<Item>) async throws(AppError)
        -> Snapshot<Item>
}

/// Answers from the stored copy first, then from the server, and stores what the server said.
public struct StoredThenFreshItems: BrowseItemsUseCase {
    let catalogue: Catalogue
    private var store: any ItemStore { catalogue.store }

    public init(catalogue: Catalogue) { self.catalogue = catalogue }

    public func list(_ query: ItemQuery, at pager: Pager<Item>, _ policy: OfflinePolicy, preview: Preview<Page<Item>>)
        async throws(AppError) -> Snapshot<Page<Item>>
    {
        let number = pager.position.number ?? 1
        do {
            return try await policy.read(
                stored: { () throws(AppError) in
                    let page = try storedPage(number, of: query)
                    return Snapshot(pager.withoutRepeats(page), from: try store.copyState().source)
                }, preview: preview,
                fresh: { () async throws(AppError) in
                    var snapshot = try await freshPage(number, of: query)
                    snapshot.value = pager.withoutRepeats(snapshot.value)
                    return snapshot
                })
        } catch { throw error.noted() }
    }

    public func item(withID id: ItemID, _ policy: OfflinePolicy, preview: Preview<Item>) async throws(AppError)
        -> Snapshot<Item>
    {
        try validate { $0.id(id.description) }
        do {
            return try await policy.read(
                stored: { () throws(AppError) in
                    Snapshot(try catalogue.storedItem(id), from: try store.copyState().source)
                }, preview: preview, fresh: { () async throws(AppError) in try await catalogue.freshItem(id) })
        } catch { throw error.noted() }
    }

    private func storedPage(_ number: Int, of query: ItemQuery) throws(AppError) -> Page<Item> {
        if query.pageSize == nil { try store.requireEveryItem() }
        var page = try store.items(matching: query, page: number)
        page.unreadable = try store.unreadableRows()
        return page
    }

    private func freshPage(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<Page<Item>> {
        // Only the stored copy knows where an unsent write belongs in a list, and only it holds still for `--all`.
        let hasUnsent = (try? store.unsentCount()) ?? 0 > 0
        if hasUnsent || query.pageSize == nil || !catalogue.capabilities.has(.queries) {
            try await catalogue.refreshCopy()
            return Snapshot(try storedPage(number, of: query))
        }
        let page = try await catalogue.server.items(matching: query, at: .number(number))
        return Snapshot(page, storageProblem: catalogue.remember(page.elements))
    }
}
