package import EngineDomain
package import EngineEndpoints
import StrataData
import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// Each collection is a `ModelViewSet`. Django ignores idempotency keys, so none is sent, and no write is resent in
/// reliance on one.
extension DjangoBackend: RecordEndpoints {
    package func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    > {
        let json = json(collection)
        // The size is sent as both `page_size` and `limit`, because paging styles differ. The site may ignore both; the
        // `next` link still leads to the following page.
        let size = query.pageSize.map(String.init)
        // `ordering` is sent only when it is needed: django-filter rejects an ordering that it does not know, and
        // cursor paging fails when many records have the same time. The newest-first order needs no `id`, because it is
        // only used to test whether the site sorts by `created_at`.
        let isNewestFirst = query.sorts == [RecordQuery.Sort(.createdAt, isDescending: true)]
        let ordering = query.needsServersOrder ? (isNewestFirst ? "-created_at" : "created_at,id") : nil
        var endpoint = Endpoint<Page<AnyRecord>>(
            .get, [collection.path, ""],
            query: ["page_size": size, "limit": size, "ordering": ordering]
        ) {
            response throws(NetworkError) in try response.decoded { try Self.page(from: $0, json) }
        }
        // Use only the query of the `next` link. Behind a proxy, the link may have a host, scheme or path that only the
        // site itself can reach.
        endpoint.queryOfLink = position.cursor
        return endpoint
    }

    package func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord> {
        Endpoint(.get, [collection.path, id, ""], read: json(collection).record(in:))
    }

    package func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord> {
        let json = json(collection)
        return Endpoint(
            write.isCreate ? .post : .patch,
            write.isCreate ? [collection.path, ""] : [collection.path, write.base.id, ""],
            body: .json(json.members(of: write)), read: json.record(in:))
    }

    /// Uses the route that `@action(detail=True, methods=["post"])` creates.
    package func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<
        AnyRecord
    >? {
        var endpoint = save(edit, in: collection, key: key)
        endpoint.method = .post
        endpoint.location = [collection.path, edit.base.id, action, ""]
        return endpoint
    }

    package func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void> {
        Endpoint(.delete, [collection.path, record.id, ""])
    }

    func json(_ collection: RemoteCollection) -> RecordJSON {
        RecordJSON(collection) {
            $0.image = "image"
            $0.emptyText = ""
        }
    }

    /// All three paging styles of the framework give a `next` link. With paging turned off, the reply is a plain array.
    private static func page(from decoder: any Decoder, _ json: RecordJSON) throws -> Page<AnyRecord> {
        let reply = try? decoder.container(keyedBy: AnyKey.self)
        let rows = try (reply?.superDecoder(forKey: "results") ?? decoder).rows(json.record(from:))
        let next = try reply?.decode(String?.self, forKey: "next")
        return Page(
            rows.readable, next: .cursor(next), hasMore: next != nil,
            totalCount: try reply?.decodeIfPresent(Int.self, forKey: "count"),
            unreadable: rows.unreadable)
    }
}
