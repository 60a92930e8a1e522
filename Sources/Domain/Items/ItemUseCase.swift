/// Lists, shows, adds, edits and deletes items. Each method may also throw what `ItemRepository` says of its own.
public protocol ItemUseCase: Sendable {
    /// - Returns: That page of the list.
    /// - Throws: `invalidInput` for a query or a number that cannot be used.
    func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage>
    /// - Returns: The item as it is now.
    /// - Throws: `notFound`, or `invalidInput` for what is no id.
    func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item>
    /// - Returns: The id of the one item with this name, whatever its case. Nil if there is none.
    /// - Throws: `invalidInput` if several have it.
    func id(ofItemNamed name: String) async throws(AppError) -> Item.ID?
    /// - Parameter key: Any unique text. Give the same one to repeat an add whose outcome is unknown.
    /// - Returns: The new item.
    /// - Throws: `invalidInput`.
    func add(_ draft: ItemDraft, key: String) async throws(AppError) -> Item
    /// - Parameter base: The item as the user saw it. What they have not seen is never overwritten.
    /// - Returns: The item as it was saved, or `base` if there was nothing to save.
    /// - Throws: `invalidInput` or `conflict`.
    func edit(_ base: Item, with draft: ItemDraft) async throws(AppError) -> Item
    /// - Throws: `conflict` if the item has changed since `base`, or something refers to it.
    func delete(_ base: Item) async throws(AppError)

    /// - Returns: A stream that yields when this process has changed the items, or has learnt of a change.
    func changes() -> AsyncStream<Void>
    /// - Returns: Something to show while `page` is under way, if there is anything.
    func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>?
    /// - Returns: Something to show while `item` is under way, if there is anything.
    func cachedItem(withID id: Item.ID) -> Snapshot<Item>?
}

/// Checks the input by `ItemRules`, then asks the repository.
public struct DefaultItemUseCase: ItemUseCase {
    let items: any ItemRepository

    /// `items` may ask the server each time, or have a store of its own.
    public init(items: any ItemRepository) { self.items = items }

    /// Refuses a filter that is empty or longer than 200 code points, and a number or size out of range.
    public func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        try validate { $0.add(errors(inPage: number, of: query)) }
        return try await items.page(number, of: query)
    }

    /// Refuses an id that is empty, `.` or `..` before any request.
    public func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        try validate { $0.id(id.text) }
        return try await items.item(withID: id)
    }

    /// Searches for the name's longest word, and compares the names on every page of the result.
    public func id(ofItemNamed name: String) async throws(AppError) -> Item.ID? {
        // The search is literal, and a name may differ in its spaces, so it asks for one word.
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

    /// The draft needs a name and a price. Any other field that it lacks gets its default.
    public func add(_ draft: ItemDraft, key: String) async throws(AppError) -> Item {
        let (fields, errors) = draft.applied(to: nil)
        try validate { $0.add(errors) }
        return try await items.add(fields, key: key)
    }

    /// A draft that changes nothing sends no write, but is still a conflict if the item now has other values.
    public func edit(_ base: Item, with draft: ItemDraft) async throws(AppError) -> Item {
        let (fields, errors) = draft.applied(to: base.fields)
        try validate { $0.add(errors) }
        guard fields == base.fields else { return try await items.update(base, to: fields) }

        // The draft matches what the user saw. That is no change only if the item still has those values.
        let current = try await item(withID: base.id).value
        guard draft.applied(to: current.fields).fields == current.fields else {
            throw base.conflict(between: fields, and: current.fields)
        }
        return base
    }

    /// Has nothing to check: the repository finds any conflict.
    public func delete(_ base: Item) async throws(AppError) { try await items.delete(base) }

    /// The repository's own stream.
    public func changes() -> AsyncStream<Void> { items.changes() }

    /// Nil also for a query or a number that `page` would refuse.
    public func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? {
        errors(inPage: number, of: query).isEmpty ? items.cachedPage(number, of: query) : nil
    }

    /// The repository's copy, if it keeps one. No request is made.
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
