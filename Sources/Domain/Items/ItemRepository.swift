/// Where items are read and saved. Any request may throw `unauthorized` or an outage.
///
/// A write throws `outcomeUnknown` if it may have been saved, and `partlySaved` if the server passed over a value.
/// Any other error means that nothing was saved. A repository with a store of its own may answer with a stale
/// `Snapshot` or a pending `Item`.
public protocol ItemRepository: Sendable {
    /// - Returns: That page, which is empty past the end of the list.
    func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage>
    /// - Returns: The item as it is now.
    /// - Throws: `notFound`.
    func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item>
    /// An add that is sent again with the same `key` adds nothing more, on a server that honours such keys.
    /// - Returns: The new item.
    /// - Throws: `invalidInput` if the server refuses a value.
    func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item
    /// Saves the fields that differ from `base`. It never overwrites what someone else has changed since.
    /// - Returns: The item as it was saved.
    /// - Throws: `conflict`, or `invalidInput` if the server refuses a value.
    func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item
    /// An item that is gone already counts as deleted.
    /// - Throws: `conflict` if the item has changed since `base`, or something refers to it.
    func delete(_ base: Item) async throws(AppError)

    /// - Returns: A stream that yields when this process has changed the items, or has learnt of a change.
    func changes() -> AsyncStream<Void>
    /// - Returns: Something to show while `page` is under way. The default has nothing.
    func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>?
    /// - Returns: Something to show while `item` is under way. The default has nothing.
    func cachedItem(withID id: Item.ID) -> Snapshot<Item>?
}

extension ItemRepository {
    /// Nil, for a repository that keeps no copy.
    public func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? { nil }
    /// Nil, for a repository that keeps no copy.
    public func cachedItem(withID id: Item.ID) -> Snapshot<Item>? { nil }
}

extension Item {
    /// The error for a write to this item that someone else's got ahead of.
    /// - Parameter mine: Nil for a delete.
    package func conflict(between mine: ItemFields?, and theirs: ItemFields) -> AppError {
        let involved = ((mine?.changes(from: fields) ?? []) + theirs.changes(from: fields)).map(\.field)
        let clashes = fields.texts.filter { involved.contains($0.field) }.map { field, base in
            FieldClash(field: field, base: base, mine: mine?.text(of: field), theirs: theirs.text(of: field))
        }
        return .conflict(.changedElsewhere(title: fields.name, clashes))
    }
}
