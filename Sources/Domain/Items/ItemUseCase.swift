/// Lists, shows, adds, edits and deletes items. The methods may also throw the errors that `ItemRepository` documents.
public protocol ItemUseCase: Sendable {
    /// - Throws: `invalidInput` if the query or the page number is invalid.
    func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage>
    /// - Returns: The current version of the item.
    /// - Throws: `notFound`, or `invalidInput` if the id is invalid.
    func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item>
    /// - Returns: The id of the only item with this name, ignoring case. Nil if no item has the name.
    /// - Throws: `invalidInput` if several items have the name.
    func id(ofItemNamed name: String) async throws(AppError) -> Item.ID?
    /// - Parameter key: The idempotency key, which can be any unique text. Pass the same key again to repeat an add
    ///   that failed with `outcomeUnknown`.
    /// - Returns: The new item.
    /// - Throws: `invalidInput`.
    func add(_ draft: ItemDraft, key: String) async throws(AppError) -> Item
    /// - Parameter base: The item as the user saw it. Changes that the user has not seen are never overwritten.
    /// - Returns: The saved item, or `base` if there was nothing to save.
    /// - Throws: `invalidInput` or `conflict`.
    func edit(_ base: Item, with draft: ItemDraft) async throws(AppError) -> Item
    /// - Throws: `conflict` if the item has changed since `base`, or another record refers to it.
    func delete(_ base: Item) async throws(AppError)

    /// - Returns: A stream that yields whenever the items may have changed, so that a screen can reload them.
    func changes() -> AsyncStream<Void>
    /// - Returns: A cached page to show while `page(_:of:)` is loading, or nil. No request is sent.
    func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>?
    /// - Returns: A cached item to show while `item(withID:)` is loading, or nil. No request is sent.
    func cachedItem(withID id: Item.ID) -> Snapshot<Item>?
}

/// Validates the input with `ItemRules`, and then calls the repository.
public struct DefaultItemUseCase: ItemUseCase {
    let items: any ItemRepository

    public init(items: any ItemRepository) { self.items = items }

    /// Rejects a filter that is empty or longer than 200 code points, and a page number or page size that is out of
    /// range.
    public func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        try validate { $0.add(errors(inPage: number, of: query)) }
        return try await items.page(number, of: query)
    }

    /// Rejects an id that is empty, `.` or `..` before any request is sent.
    public func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        try validate { $0.id(id.text) }
        return try await items.item(withID: id)
    }

    /// Searches for the name's longest word, and compares the names on every page of the result.
    public func id(ofItemNamed name: String) async throws(AppError) -> Item.ID? {
        // The server's search is literal, but the stored name may have different spacing. So search for one word only.
        guard let word = name.split(whereSeparator: \.isSpace).max(by: { $0.count < $1.count }) else { return nil }
        let query = ItemQuery(text: String(word.prefix(50)), pageSize: ItemQuery.pageSizes.upperBound)
        var ids: Set<Item.ID> = []
        for number in ItemQuery.pageNumbers {
            let page = try await items.page(number, of: query).value
            ids.formUnion(page.items.filter { $0.fields.name.nameKey == name.nameKey }.map(\.id))
            if !page.hasMore || page.items.isEmpty { break }
        }
        try validate { $0.require(ids.count < 2, "item", else: .sharedValue(byRecords: ids.count)) }
        return ids.first
    }

    /// The draft needs a name and a price. Any other missing field gets its default value.
    public func add(_ draft: ItemDraft, key: String) async throws(AppError) -> Item {
        let (fields, errors) = draft.applied(to: nil)
        try validate { $0.add(errors) }
        return try await items.add(fields, key: key)
    }

    /// If the draft changes nothing, no write is sent. The method still throws `conflict` if another user has since
    /// changed a field that the draft sets.
    public func edit(_ base: Item, with draft: ItemDraft) async throws(AppError) -> Item {
        let (fields, errors) = draft.applied(to: base.fields)
        try validate { $0.add(errors) }
        guard fields == base.fields else { return try await items.update(base, to: fields) }

        // The draft matches what the user saw. Check that the item still has those values before reporting success.
        let current = try await item(withID: base.id).value
        guard draft.applied(to: current.fields).fields == current.fields else {
            throw base.conflict(between: fields, and: current.fields)
        }
        return base
    }

    /// A delete has no input to validate. The repository detects conflicts.
    public func delete(_ base: Item) async throws(AppError) { try await items.delete(base) }

    public func changes() -> AsyncStream<Void> { items.changes() }

    /// Also returns nil if the query or the page number is invalid.
    public func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? {
        errors(inPage: number, of: query).isEmpty ? items.cachedPage(number, of: query) : nil
    }

    public func cachedItem(withID id: Item.ID) -> Snapshot<Item>? { items.cachedItem(withID: id) }

    private func errors(inPage number: Int, of query: ItemQuery) -> [FieldError] {
        Validation { form in
            for case (let field, let text?) in [("text", query.text), ("category", query.category), ("tag", query.tag)]
            {
                form.require(!text.isEmpty, field, else: .required)
                form.limit(text, field, to: 200)
            }
            form.require(number, "page", in: ItemQuery.pageNumbers)
            form.require(query.pageSize, "pageSize", in: ItemQuery.pageSizes)
        }.errors
    }
}
