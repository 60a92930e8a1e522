public import StrataDomain
import Synchronization

extension ItemFields {
    /// Creates fields for a test, without validating them. If `cents` is out of range, the price is zero.
    public static func sample(
        name: String = "Lamp", cents: Int = 1_000, category: String = "other", description: String = "",
        tags: [String] = []
    ) -> ItemFields {
        var fields = ItemFields()
        fields.name = name
        fields.price = Price(cents: cents) ?? .zero
        fields.category = category
        fields.description = description
        fields.tags = tags
        return fields
    }
}

extension Item {
    /// Creates an item for a test. Both of its timestamps are 0.
    public static func sample(_ id: ID = "1", name: String = "Lamp", cents: Int = 1_000, version: Int = 1) -> Item {
        let time = Timestamp(microseconds: 0)
        return Item(
            id: id, fields: .sample(name: name, cents: cents), version: version, createdAt: time, updatedAt: time)
    }
}

/// A fake repository that keeps items in memory, in the order in which they were added. Only the `text` and `pageSize`
/// of a query are used.
public final class FakeItems: ItemRepository {
    /// Records each read and write, and can pause the call or make it fail.
    public let behaviour = Behaviour()
    private let stored: Mutex<[Item]>
    private let writes = Broadcast()

    public init(_ items: [Item] = []) { stored = Mutex(items) }

    /// The real use case with this fake as its repository, for a view model or a preview.
    public var useCase: any ItemUseCase { DefaultItemUseCase(items: self) }

    /// Set this property to simulate a change by another user.
    public var items: [Item] {
        get { stored.withLock { $0 } }
        set {
            stored.withLock { $0 = newValue }
            writes.send()
        }
    }

    /// Yields after each write that changes the items, and each time that `items` is set.
    public func changes() -> AsyncStream<Void> { writes.listen() }

    /// Page numbers start at 1. The search looks only at names, and ignores case.
    public func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        try await behaviour.perform("page \(number)" + (query.text.map { " of \($0)" } ?? ""))
        let found = items.filter {
            $0.fields.name.lowercased().firstRange(of: query.text?.lowercased() ?? "") != nil || query.text == nil
        }
        let page = Array(found.dropFirst((number - 1) * query.pageSize).prefix(query.pageSize))
        let pages = max(1, (found.count + query.pageSize - 1) / query.pageSize)
        return Snapshot(ItemPage(page, number: number, totalPages: pages, totalCount: found.count))
    }

    public func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        try await behaviour.perform("item \(id)")
        guard let item = items.first(where: { $0.id == id }) else { throw .notFound(.record("item", id: id.text)) }
        return Snapshot(item)
    }

    /// The idempotency key becomes the item's id.
    public func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        try await behaviour.perform("add \(key)")
        if let added = items.first(where: { $0.id.text == key }) { return added }
        var item = Item.sample(Item.ID(key))
        item.fields = fields
        items.append(item)
        return item
    }

    /// Throws `conflict` if the item was changed or deleted after `base`. Changes are never merged.
    public func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item {
        try await behaviour.perform("update \(base.id)")
        guard let index = items.firstIndex(where: { $0.id == base.id }) else {
            throw .conflict(.deletedElsewhere(title: base.fields.name))
        }
        var item = items[index]
        guard item.version == base.version else { throw base.conflict(between: fields, and: item.fields) }
        item.fields = fields
        item.version += 1
        items[index] = item
        return item
    }

    /// Succeeds if the item is already deleted. Throws `conflict` if the item was changed after `base`.
    public func delete(_ base: Item) async throws(AppError) {
        try await behaviour.perform("delete \(base.id)")
        guard let item = items.first(where: { $0.id == base.id }) else { return }
        guard item.version == base.version else { throw base.conflict(between: nil, and: item.fields) }
        items.removeAll { $0.id == base.id }
    }
}
