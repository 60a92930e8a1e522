/// Reads and saves items. Any request may throw `unauthorized` or an outage error (see `AppError.isOutage`).
///
/// A write throws `outcomeUnknown` if it may have been saved, and `partlySaved` if the server ignored a value. Any
/// other error means that nothing was saved. A repository with a local store may return a stale `Snapshot` or a pending
/// `Item`.
public protocol ItemRepository: Sendable {
    /// - Returns: The requested page. A page after the end of the list is empty.
    func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage>
    /// - Returns: The current version of the item.
    /// - Throws: `notFound`.
    func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item>
    /// - Parameter key: The idempotency key. If the server supports idempotency keys, repeating the call with the same
    ///   key does not add a second item.
    /// - Returns: The new item.
    /// - Throws: `invalidInput` if the server refuses a value.
    func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item
    /// Saves the fields that differ from `base`. Changes that another user made after `base` are never overwritten.
    /// - Returns: The saved item.
    /// - Throws: `conflict`, or `invalidInput` if the server refuses a value.
    func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item
    /// Deleting an item that no longer exists succeeds.
    /// - Throws: `conflict` if the item has changed since `base`, or another record refers to it.
    func delete(_ base: Item) async throws(AppError)

    /// - Returns: A stream that yields whenever the items may have changed, so that a screen can reload them.
    func changes() -> AsyncStream<Void>
    /// - Returns: A cached page to show while `page(_:of:)` is loading. The default implementation returns nil.
    func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>?
    /// - Returns: A cached item to show while `item(withID:)` is loading. The default implementation returns nil.
    func cachedItem(withID id: Item.ID) -> Snapshot<Item>?
}

extension ItemRepository {
    public func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? { nil }
    public func cachedItem(withID id: Item.ID) -> Snapshot<Item>? { nil }
}

extension Item {
    /// The conflict to report when another user changed this item first.
    /// - Parameter mine: The fields that the user wanted to save, or nil for a delete.
    package func conflict(between mine: ItemFields?, and theirs: ItemFields) -> AppError {
        let involved = ((mine?.changes(from: fields) ?? []) + theirs.changes(from: fields)).map(\.field)
        let clashes = fields.texts.filter { involved.contains($0.field) }.map { field, base in
            FieldClash(field: field, base: base, mine: mine?.text(of: field), theirs: theirs.text(of: field))
        }
        return .conflict(.changedElsewhere(title: fields.name, clashes))
    }
}
