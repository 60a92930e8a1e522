package import EngineDomain
package import EngineEndpoints
import StrataData
import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// A collection is a `ModelViewSet`. It honours no idempotency key, so none is sent and no write is resent on one.
extension DjangoBackend: RecordEndpoints {
    package func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    > {
        let json = json(collection)
        // The size is a hint in each paging style's spelling. Whatever the site makes of it, `next` leads on.
        let size = query.pageSize.map(String.init)
        // The order is sent only where it is needed: django-filter refuses one that it does not know, and cursor paging
        // fails on many equal times. Newest first names no id, since it only shows whether the site sorts by this time.
        let isNewestFirst = query.sorts == [RecordQuery.Sort(.createdAt, isDescending: true)]
        let ordering = query.needsServersOrder ? (isNewestFirst ? "-created_at" : "created_at,id") : nil
        var endpoint = Endpoint<Page<AnyRecord>>(
            .get, [collection.path, ""],
            query: ["page_size": size, "limit": size, "ordering": ordering]
        ) {
            response throws(NetworkError) in try response.decoded { try Self.page(from: $0, json) }
        }
        // Behind a proxy, the link names a host, scheme or path that only the site itself can reach.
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

    /// As `@action(detail=True, methods=["post"])` routes it.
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

    /// All three paging styles link to the next page. With no paging, the list is a bare array.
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
