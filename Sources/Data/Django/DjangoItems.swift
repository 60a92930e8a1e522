import Domain
import Infrastructure

/// The catalogue in a `ModelViewSet`. It honours no idempotency key, so none is sent and no write is resent on one.
struct DjangoItems: ItemRepository {
    let api: API

    func items(matching query: ItemQuery, at position: PagePosition) async throws(AppError) -> Page<Item> {
        // The size is a hint in each style's spelling. Whatever the site makes of it, `next` leads through the list.
        let size = query.pageSize.map(String.init)
        var endpoint = Endpoint<DjangoPage>(.get, ["items", ""], query: ["page_size": size, "limit": size])
        // Behind a proxy, the link names a host, scheme or path that only the site itself can reach.
        endpoint.queryOfLink = position.cursor
        return try await api.send(endpoint, to: .read()).page
    }

    func item(withID id: ItemID) async throws(AppError) -> Item {
        try await api.send(Endpoint<DjangoItem>(.get, path(id)), to: .read(.item(id))).item
    }

    func create(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        let body = HTTPBody.json(fields.json(ItemField.allCases, noDescription: ""))
        return try await api.send(Endpoint<DjangoItem>(.post, ["items", ""], body: body), to: .write()).item
    }

    func update(_ base: Item, to fields: ItemFields, key: String) async throws(AppError) -> Item {
        try await ensureUnchanged(base)
        let body = HTTPBody.json(fields.json(fields.fields(differingFrom: base.fields), noDescription: ""))
        return try await api.send(Endpoint<DjangoItem>(.patch, path(base.id), body: body), to: .write(.item(base.id)))
            .item
    }

    func delete(_ base: Item, key: String) async throws(AppError) {
        try await ensureUnchanged(base)
        try await api.sendExpectingNoContent(Endpoint<Void>(.delete, path(base.id)), to: .write(.item(base.id)))
    }

    func changes(after cursor: String?, limit: Int) throws(AppError) -> Page<Change> { throw .unsupported(.feed) }
    func listen(onSignal: @escaping @Sendable () -> Void) throws(AppError) { throw .unsupported(.feed) }

    /// Stands in for `If-Match`. It narrows the race without closing it: a change can land just after this read.
    private func ensureUnchanged(_ base: Item) async throws(AppError) {
        let current = try await item(withID: base.id)
        guard current.version == base.version, current.fields == base.fields else { throw .conflict(.refused) }
    }

    private func path(_ id: ItemID) -> Location { ["items", id.description, ""] }
}
