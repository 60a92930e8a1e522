package import EngineDomain
import StrataShopDomain

/// Lets the app's `ItemUseCase` run on the engine, which gives it a stored copy, an outbox and merges.
package struct EngineItemRepository: ItemRepository {
    private let records: any RecordRepository

    package init(_ records: any RecordRepository) { self.records = records }

    package func changes() -> AsyncStream<Void> { records.changes() }

    package func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        try await records.page(of: try recordQuery(query), at: .number(number)).map { ItemPage($0, number: number) }
    }

    package func cachedPage(_ number: Int, of query: ItemQuery) -> Snapshot<ItemPage>? {
        try? records.cachedPage(of: recordQuery(query), at: .number(number))?.map { ItemPage($0, number: number) }
    }

    package func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        try await records.record(withID: id.text).map(Item.init)
    }

    package func cachedItem(withID id: Item.ID) -> Snapshot<Item>? {
        records.cachedRecord(withID: id.text)?.map(Item.init)
    }

    package func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        var write = Write.creating(FieldValues(fields))
        // The same idempotency key gives the same local id, so the outbox recognizes a repeated add on any backend.
        write.base.id = AnyRecord.localPrefix + "key-\([key].checksum)"
        return try await save(write, key: key)
    }

    package func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item {
        let base = (item: base, record: record(of: base))
        let mine = FieldValues(fields)
        let changed = mine.fields(differingFrom: FieldValues(base.item.fields))
        return try await save(.edit(base.record, to: base.record.fields.taking(changed, from: mine)), key: uniqueID())
    }

    package func delete(_ base: Item) async throws(AppError) {
        _ = try await save(.delete(record(of: base)), key: uniqueID())
    }

    private func save(_ write: Write, key: String) async throws(AppError) -> Item {
        Item(try await records.save(write, key: key).record ?? write.base)
    }

    /// Prefers the stored record: an `Item` has a default for a value that the server did not send, but the stored
    /// record marks that value as unknown.
    private func record(of item: Item) -> AnyRecord {
        if let stored = records.cachedRecord(withID: item.id.text)?.value, Item(stored) == item { return stored }
        return AnyRecord(
            id: item.id.text, fields: FieldValues(item.fields), version: item.version, createdAt: item.createdAt,
            updatedAt: item.updatedAt, imageURL: item.imageURL, isPending: item.isPending)
    }

    private func recordQuery(_ query: ItemQuery) throws(AppError) -> RecordQuery {
        let input = ListInput(
            text: query.text, filters: ["category": query.category, "tag": query.tag].compactMapValues { $0 },
            sort: (query.isDescending ? "-" : "") + query.sort.rawValue, pageSize: String(query.pageSize))
        return try input.validated(for: ItemFields.schema).query
    }
}

extension Item {
    fileprivate init(_ record: AnyRecord) {
        self.init(
            id: ID(record.id), fields: ItemFields(values: record.fields), version: record.version,
            createdAt: record.createdAt, updatedAt: record.updatedAt, imageURL: record.imageURL,
            isPending: record.isPending)
    }
}

extension ItemPage {
    fileprivate init(_ page: Page<AnyRecord>, number: Int) {
        self.init(
            page.elements.map(Item.init), number: number,
            totalPages: page.totalPages ?? (page.hasMore ? number + 1 : number),
            totalCount: page.totalCount ?? page.elements.count, unreadable: page.unreadable)
    }
}
