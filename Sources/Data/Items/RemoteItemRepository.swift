package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// Reads and writes items through the reference API, without a cache.
///
/// Each write has an `Idempotency-Key` header, so that `Retry` can safely send it again when a reply is lost. An edit
/// or a delete also has an `If-Match` header, so that the server refuses it if the item has changed since the user saw
/// it.
package struct RemoteItemRepository: ItemRepository {
    private let api: APIClient
    private let writes = Broadcast()

    package init(api: APIClient) { self.api = api }

    package func changes() -> AsyncStream<Void> { writes.listen() }

    package func page(_ number: Int, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        let endpoint = Endpoint<ItemPageDTO>(
            .get, [query.text == nil ? "items" : "search"],
            query: [
                "q": query.text, "category": query.category, "tag": query.tag,
                "sort": (query.isDescending ? "-" : "") + query.sort.rawValue,
                "page": String(number), "per_page": String(query.pageSize),
            ])
        let page = try await api.send(endpoint, to: .read()).page(number)
        try page.unreadable.requireWithinLimit()
        return Snapshot(page)
    }

    package func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> {
        let endpoint = Endpoint<ItemDTO>(.get, ["items", id.text])
        return Snapshot(try await api.send(endpoint, to: .read(.item(id))).item)
    }

    package func add(_ fields: ItemFields, key: String) async throws(AppError) -> Item {
        defer { writes.send() }
        let endpoint = Endpoint<ItemDTO>(
            .post, ["items"], headers: ["Idempotency-Key": key], body: ItemDTO.body(of: fields))
        let saved = try await api.send(endpoint, to: .write()).item
        try requireKept(fields, changedFrom: ItemFields(), in: saved)
        return saved
    }

    package func update(_ base: Item, to fields: ItemFields) async throws(AppError) -> Item {
        defer { writes.send() }
        let endpoint = Endpoint<ItemDTO>(
            .patch, ["items", base.id.text], headers: headers(forWriteTo: base),
            body: ItemDTO.body(of: fields, changedFrom: base.fields))
        do throws(AppError) {
            let saved = try await api.send(endpoint, to: .write(.item(base.id))).item
            try requireKept(fields, changedFrom: base.fields, in: saved)
            return saved
        } catch .notFound {
            try await confirmDeleted(base)
            throw .conflict(.deletedElsewhere(title: base.fields.name))
        } catch .conflict(.refused) {
            guard case .success(let theirs) = await fetchAgain(base), theirs.version != base.version else {
                throw .conflict(.refused)
            }
            // The item already has these values, for example because an earlier attempt was saved but its reply was
            // lost.
            if theirs.fields == fields { return theirs }
            throw base.conflict(between: fields, and: theirs.fields)
        }
    }

    package func delete(_ base: Item) async throws(AppError) {
        defer { writes.send() }
        let endpoint = Endpoint<Void>(.delete, ["items", base.id.text], headers: headers(forWriteTo: base))
        do throws(AppError) {
            let status = try await api.send(endpoint.withReply, to: .write(.item(base.id))).reply.status
            // A Wi-Fi login page can answer 200 to any request. Trust the reply only if the item is really gone.
            if status != 204, await fetchAgain(base) != .failure(.notFound(.item(base.id))) {
                throw .outcomeUnknown(cause: .server(.intercepted))
            }
        } catch .notFound {
            try await confirmDeleted(base)
        } catch .conflict(.refused) {
            guard case .success(let theirs) = await fetchAgain(base) else { throw .conflict(.refused) }
            if theirs.version == base.version { throw .conflict(.inUse(title: base.fields.name)) }
            throw base.conflict(between: nil, and: theirs.fields)
        }
    }

    /// Throws unless the item was really deleted. A 404 alone does not prove that, because a broken gateway answers 404
    /// to every request. So this checks two things: the item gives 404, and the list of items still loads.
    private func confirmDeleted(_ item: Item) async throws(AppError) {
        switch await fetchAgain(item) {
        case .success: throw .server(.intercepted)
        case .failure(.notFound): _ = try await page(1, of: ItemQuery(pageSize: 1))
        case .failure(let error): throw error
        }
    }

    private func headers(forWriteTo base: Item) -> [String: String] {
        ["Idempotency-Key": uniqueID(), "If-Match": "\"\(base.version)\""]
    }

    /// Throws `partlySaved` if the server ignored a value. A server may trim or round a value, so a value counts as
    /// ignored only if the field still has its old value.
    private func requireKept(_ sent: ItemFields, changedFrom old: ItemFields, in saved: Item) throws(AppError) {
        let ignored = sent.changes(from: old).filter {
            saved.fields.text(of: $0.field) == $0.old && $0.new.trimmed != $0.old
        }
        guard ignored.isEmpty else { throw .partlySaved(ignored.map { FieldError($0.field, .notKept($0.new)) }) }
    }

    /// Fetches the item to find out what the reply to a write means. The user did not ask for this request, so its
    /// errors are not recorded for `why`.
    private func fetchAgain(_ base: Item) async -> Result<Item, AppError> {
        await Trail.$current.withValue(nil) {
            await capture { () async throws(AppError) in try await item(withID: base.id).value }
        }
    }

}

extension AppError.Resource {
    fileprivate static func item(_ id: Item.ID) -> Self { .record("item", id: id.text) }
}
