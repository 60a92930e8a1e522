package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// Items, straight from the reference API.
///
/// Each write has an `Idempotency-Key`, so that `Retry` may send it again when a reply is lost. An edit or a delete also
/// has `If-Match`, so that the server refuses it if the item is no longer at the version that the user saw.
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
            try await requireGone(base)
            throw .conflict(.deletedElsewhere(title: base.fields.name))
        } catch .conflict(.refused) {
            guard case .success(let theirs) = await fetchAgain(base), theirs.version != base.version else {
                throw .conflict(.refused)
            }
            // It has just these values, as when an earlier attempt was saved and its reply was lost.
            if theirs.fields == fields { return theirs }
            throw base.conflict(between: fields, and: theirs.fields)
        }
    }

    package func delete(_ base: Item) async throws(AppError) {
        defer { writes.send() }
        let endpoint = Endpoint<Void>(.delete, ["items", base.id.text], headers: headers(forWriteTo: base))
        do throws(AppError) {
            let status = try await api.send(endpoint.withReply, to: .write(.item(base.id))).reply.status
            // A portal can answer 200 to anything, so that is believed only if the item is gone.
            if status != 204, await fetchAgain(base) != .failure(.notFound(.item(base.id))) {
                throw .outcomeUnknown(cause: .server(.intercepted))
            }
        } catch .notFound {
            try await requireGone(base)
        } catch .conflict(.refused) {
            guard case .success(let theirs) = await fetchAgain(base) else { throw .conflict(.refused) }
            if theirs.version == base.version { throw .conflict(.inUse(title: base.fields.name)) }
            throw base.conflict(between: nil, and: theirs.fields)
        }
    }

    /// A gateway can answer 404 too. So an item counts as gone only if reading it gives 404 as well, while the list of
    /// items can still be read.
    private func requireGone(_ item: Item) async throws(AppError) {
        switch await fetchAgain(item) {
        case .success: throw .server(.intercepted)
        case .failure(.notFound): _ = try await page(1, of: ItemQuery(pageSize: 1))
        case .failure(let error): throw error
        }
    }

    private func headers(forWriteTo base: Item) -> [String: String] {
        ["Idempotency-Key": uniqueID(), "If-Match": "\"\(base.version)\""]
    }

    /// A server may trim or round a value, so one counts as passed over only if its field is as it was.
    private func requireKept(_ sent: ItemFields, changedFrom old: ItemFields, in saved: Item) throws(AppError) {
        let lost = sent.changes(from: old).filter {
            saved.fields.text(of: $0.field) == $0.old && $0.new.trimmed != $0.old
        }
        guard lost.isEmpty else { throw .partlySaved(lost.map { FieldError($0.field, .notKept($0.new)) }) }
    }

    /// Reads the item to explain the answer to a write. A failure here is not the user's, so `why` does not hear of it.
    private func fetchAgain(_ base: Item) async -> Result<Item, AppError> {
        await Trail.$current.withValue(nil) {
            await capture { () async throws(AppError) in try await item(withID: base.id).value }
        }
    }

}

extension AppError.Resource {
    fileprivate static func item(_ id: Item.ID) -> Self { .record("item", id: id.text) }
}
