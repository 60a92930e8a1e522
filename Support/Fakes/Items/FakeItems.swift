public import StrataDomain
import Synchronization

extension ItemFields {
    /// Fields for a test, which are not validated. With `cents` out of a price's range, the price is zero.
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
    /// An item for a test, made and last changed at time 0.
    public static func sample(_ id: ID = "1", name: String = "Lamp", cents: Int = 1_000, version: Int = 1) -> Item {
        let time = Timestamp(microseconds: 0)
        return Item(
            id: id, fields: .sample(name: name, cents: cents), version: version, createdAt: time, updatedAt: time)
    }
}

/// Items in memory, in the order that they were added. Of a query it heeds only the text and the page size.
public final class FakeItems: ItemRepository {
    /// Holds or fails each read and write, and lists them.
    public let behaviour = Behaviour()
    private let stored: Mutex<[Item]>
    private let writes = Broadcast()

    /// Begins with these items, in this order.
    public init(_ items: [Item] = []) { stored = Mutex(items) }

    /// The real rules in front of this fake, for a view model or a preview.
    public var useCase: any ItemUseCase { DefaultItemUseCase(items: self) }

    /// Set it to play someone else's change.
    public var items: [Item] {
        get { stored.withLock { $0 } }
        set {
            stored.withLock { $0 = newValue }
            writes.send()
        }
    }

    /// Yields after each write that takes effect, and whenever `items` is set.
    public func changes() -> AsyncStream<Void> { writes.listen() }

    /// Pages count from 1. The text is looked for in names only, whatever its case.
    public func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        try await behaviour.perform("page \(number)" + (query.text.map { " of \($0)" } ?? ""))
        let found = items.filter {
            $0.fields.name.lowercased().firstRange(of: query.text?.lowercased() ?? "") != nil || query.text == nil
        }
        let page = Array(found.dropFirst((number - 1) * query.pageSize).prefix(query.pageSize))
        let pages = max(1, (found.count + query.pageSize - 1) / query.pageSize)
        return Snapshot(ItemPage(page, number: number, totalPages: pages, totalCount: found.count))
    }

    /// Throws `notFound` if no item has the id.
    public func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        try await behaviour.perform("item \(id)")
        guard let item = items.first(where: { $0.id == id }) else { throw .notFound(.record("item", id: id.text)) }
        return Snapshot(item)
    }

    /// The key becomes the id.
    public func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        try await behaviour.perform("add \(key)")
        if let added = items.first(where: { $0.id.text == key }) { return added }
        var item = Item.sample(Item.ID(key))
        item.fields = fields
        items.append(item)
        return item
    }

    /// Throws a conflict if the item has changed or gone since `base`. It never merges.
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

    /// An item that has gone already is a success, and one that has changed since `base` is a conflict.
    public func delete(_ base: Item) async throws(AppError) {
        try await behaviour.perform("delete \(base.id)")
        guard let item = items.first(where: { $0.id == base.id }) else { return }
        guard item.version == base.version else { throw base.conflict(between: nil, and: item.fields) }
        items.removeAll { $0.id == base.id }
    }
}
