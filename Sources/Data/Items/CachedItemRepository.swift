package import StrataDomain
import Synchronization

/// A decorator that forwards every call to another repository, and caches the latest pages and items on disk.
///
/// `page` and `item` always ask the server, and fail if it is unreachable. Only `cachedPage` and `cachedItem` read the
/// cache, so the caller decides whether old data is good enough. Writes are never queued.
package final class CachedItemRepository: ItemRepository {
    private let remote: any ItemRepository
    /// A single item is stored as a page with one item.
    private let cache: ReadCache<ItemPage>
    private let finishedWrites = Mutex(0)

    package init(_ remote: any ItemRepository, cache: ReadCache<ItemPage>) {
        self.remote = remote
        self.cache = cache
    }

    package func changes() -> AsyncStream<Void> { remote.changes() }

    // MARK: Reading

    package func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        let save = prepareToSave(as: key(forPage: number, of: query))
        let page = try await remote.page(number, of: query)
        save(page.value)
        return page
    }

    package func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        let save = prepareToSave(as: "item \(id)")
        do {
            let item = try await remote.item(withID: id)
            save(ItemPage([item.value], number: 1, totalPages: 1, totalCount: 1))
            return item
        } catch {
            // Another user has deleted the item, so the cached pages that contain it are out of date.
            if case .notFound = error, cachedItem(withID: id) != nil { cache.clear() }
            throw error
        }
    }

    package func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? {
        cache.value(for: key(forPage: number, of: query))
    }

    package func cachedItem(withID id: Item.ID) -> Snapshot<Item>? {
        cache.newest { page in page.items.first { $0.id == id } }
    }

    private func key(forPage number: Int, of query: ItemQuery) -> String { "page \(number) of \(query)" }

    /// Call this method before a read, and pass the reply to the closure that it returns. If a write finished during
    /// the read, the reply may be older than that write, so the closure does not cache it.
    private func prepareToSave(as key: String) -> (ItemPage) -> Void {
        let start = Timestamp.now
        let writesAtStart = finishedWrites.withLock { $0 }
        return { [self] page in
            finishedWrites.withLock { if $0 == writesAtStart { cache.save(page, for: key, readAt: start) } }
        }
    }

    // MARK: Writing

    package func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        try await clearingCache { () async throws(AppError) in try await remote.add(fields, key: key) }
    }

    package func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item {
        try await clearingCache { () async throws(AppError) in try await remote.update(base, to: fields) }
    }

    package func delete(_ base: Item) async throws(AppError) {
        try await clearingCache { () async throws(AppError) in try await remote.delete(base) }
    }

    /// A write can move items from one page to another, so this method clears the whole cache. The cache is kept only
    /// after an outage error, because then nothing was saved and the user needs the cache most.
    private func clearingCache<Value>(after write: () async throws(AppError) -> Value) async throws(AppError) -> Value {
        let result = await capture(write)
        if case .failure(let error) = result, error.isOutage { throw error }
        finishedWrites.withLock { count in
            count += 1
            cache.clear()
        }
        return try result.get()
    }
}
