package import EngineDomain
package import EngineEndpoints
package import StrataData
import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

extension ReferenceBackend: RecordEndpoints {
    package var protectsReferences: Bool { true }
    package func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    > {
        let json = json(collection)
        let number = position.number ?? 1
        let location = query.text == nil ? [collection.path] : route("search", for: collection)
        var endpoint = Endpoint<Page<AnyRecord>>(
            .get, .path(location),
            query: ["q": query.text, "page": String(number), "per_page": query.pageSize.map(String.init)]
        ) { response throws(NetworkError) in
            try response.decoded { try Self.page(number, from: $0, json) }
        }
        for filter in query.filters {
            endpoint.query.append(
                (
                    filter.field.kind == .tags ? filter.field.filterName ?? "" : json.key(for: filter.field),
                    filter.value.text
                )
            )
        }
        if let sort = query.sorts.first, sort != RecordQuery.Sort(.createdAt) {
            let key = sort.field.isOwnTime ? sort.field.name : json.key(for: sort.field)
            endpoint.query.append(("sort", (sort.isDescending ? "-" : "") + key))
        }
        return endpoint
    }

    package func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord> {
        Endpoint(.get, [collection.path, id], read: json(collection).record(in:))
    }

    package func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord> {
        let json = json(collection)
        return Endpoint(
            write.isCreate ? .post : .patch, write.isCreate ? [collection.path] : [collection.path, write.base.id],
            headers: ["Idempotency-Key": key].merging(write.isCreate ? [:] : ifMatch(write.base)) { $1 },
            body: .json(json.members(of: write)),
            read: json.record(in:))
    }

    package func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<
        AnyRecord
    >? {
        var endpoint = save(edit, in: collection, key: key)
        endpoint.method = .post
        endpoint.location = [collection.path, edit.base.id, action]
        return endpoint
    }

    package func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void> {
        Endpoint(
            .delete, [collection.path, record.id], headers: ["Idempotency-Key": key].merging(ifMatch(record)) { $1 })
    }

    package func json(_ collection: RemoteCollection) -> RecordJSON {
        RecordJSON(collection) {
            $0.referenceSuffix = "_id"
            $0.version = "version"
        }
    }

    func ifMatch(_ record: AnyRecord) -> [String: String] { ["If-Match": "\"\(record.version)\""] }

    /// The main collection has `/search` and `/feed`. Any other collection has `/search/orders` and `/feed/orders`.
    func route(_ name: String, for collection: RemoteCollection) -> [String] {
        collection.isMain ? [name] : [name, collection.path]
    }

    private static func page(_ number: Int, from decoder: any Decoder, _ json: RecordJSON) throws -> Page<AnyRecord> {
        let reply = try decoder.container(keyedBy: AnyKey.self)
        let rows = try reply.superDecoder(forKey: "data").rows(json.record(from:))
        let meta = try reply.nestedContainer(keyedBy: AnyKey.self, forKey: "meta")
        let pages = try meta.decode(Int.self, forKey: "total_pages")
        return Page(
            rows.readable, next: .number(number + 1), hasMore: number < pages, totalPages: pages,
            totalCount: try meta.decode(Int.self, forKey: "total_count"), unreadable: rows.unreadable)
    }
}

extension ReferenceBackend {
    /// The reference backend, with the capabilities that the engine relies on.
    package static var forEngine: ReferenceBackend {
        var backend = ReferenceBackend()
        backend.capabilities.formUnion([.queries, .idempotencyKeys, .versions])
        return backend
    }
}
