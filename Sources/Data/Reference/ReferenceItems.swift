import Domain
import Infrastructure

/// The catalogue on a server that speaks the reference API.
struct ReferenceItems: ItemRepository {
    let api: API

    func items(matching query: ItemQuery, at position: PagePosition) async throws(AppError) -> Page<Item> {
        let number = position.number ?? 1
        let isDefaultOrder = query.sortKey == .createdAt && !query.isDescending
        let endpoint = Endpoint<PageDTO>(
            .get, [query.text == nil ? "items" : "search"],
            query: [
                "q": query.text, "page": String(number), "per_page": query.pageSize.map(String.init),
                "category": query.category, "tag": query.tag,
                "sort": isDefaultOrder ? nil : (query.isDescending ? "-" : "") + query.sortKey.rawValue,
            ])
        return try await api.send(endpoint, to: .read()).page(number: number)
    }

    func item(withID id: ItemID) async throws(AppError) -> Item {
        try await api.send(Endpoint<ItemDTO>(.get, ["items", id.description]), to: .read(.item(id))).item
    }

    func create(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        let given = ItemField.allCases.filter { $0 != .description || !fields.description.isEmpty }
        let body = HTTPBody.json(fields.json(given, noDescription: nil))
        return try await api.send(
            Endpoint<ItemDTO>(.post, ["items"], headers: ["Idempotency-Key": key], body: body), to: .write()
        ).item
    }

    func update(_ base: Item, to fields: ItemFields, key: String) async throws(AppError) -> Item {
        let body = HTTPBody.json(fields.json(fields.fields(differingFrom: base.fields), noDescription: nil))
        let endpoint = Endpoint<ItemDTO>(
            .patch, ["items", base.id.description], headers: conditions(base, key), body: body)
        return try await api.send(endpoint, to: .write(.item(base.id))).item
    }

    func delete(_ base: Item, key: String) async throws(AppError) {
        let endpoint = Endpoint<Void>(.delete, ["items", base.id.description], headers: conditions(base, key))
        try await api.sendExpectingNoContent(endpoint, to: .write(.item(base.id)))
    }

    func changes(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change> {
        let endpoint = Endpoint<FeedDTO>(.get, ["feed"], query: ["after": cursor, "limit": String(limit)])
        return try await api.send(endpoint, to: .read()).page(after: cursor)
    }

    func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
        #if os(Linux)
            try await api.perform(.read()) { () async throws(NetworkError) in
                let socket = try await api.client.webSocket(try api.prepare(Endpoint<Void>(.get, ["events"])).request)
                defer { socket.close() }
                repeat { onSignal() } while try await socket.receive() != nil
            }
        #else
            throw .unsupported(.feed)
        #endif
    }

    private func conditions(_ base: Item, _ key: String) -> [String: String] {
        ["If-Match": "\"\(base.version)\"", "Idempotency-Key": key]
    }
}
