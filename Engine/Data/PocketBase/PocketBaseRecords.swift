package import EngineDomain
package import EngineEndpoints
import StrataData
import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

extension PocketBaseBackend: RecordEndpoints {
    /// Pages are fetched by id, so they do not shift during a concurrent write, and fetching all of them needs no total
    /// count.
    package func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    > {
        let json = json(collection)
        let size = query.pageSize ?? RecordQuery.largestPage
        let isWalk = size == RecordQuery.largestPage
        return Endpoint(
            .get, path(collection.path, "records"),
            query: [
                "sort": "id", "filter": position.cursor.map { "id>" + Self.quoted($0) }, "perPage": String(size),
                "skipTotal": isWalk ? "1" : nil,
            ]
        ) { response throws(NetworkError) in
            try response.decoded { decoder in
                let reply = try decoder.container(keyedBy: AnyKey.self)
                let rows = try reply.superDecoder(forKey: "items").rows(json.record(from:))
                let ids = try reply.decode([Row].self, forKey: "items").map(\.id)
                return Page(
                    rows.readable, next: .cursor(ids.last),
                    hasMore: try ids.count == reply.decode(Int.self, forKey: "perPage"),
                    totalCount: isWalk ? nil : try reply.decode(Int.self, forKey: "totalItems"),
                    unreadable: rows.unreadable)
            }
        }
    }

    package func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord> {
        Endpoint(.get, path(collection.path, "records", id), read: json(collection).record(in:))
    }

    package func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord> {
        let json = json(collection)
        var members = json.members(of: write)
        guard write.isCreate else {
            return conditional(.patch, write.base, in: collection, body: .json(members)).reading(json.record(in:))
        }
        members["id"] = .string(chosenID(forKey: key))
        members["owner"] = .string(userID)
        var endpoint = Endpoint(.post, path(collection.path, "records"), body: .json(members), read: json.record(in:))
        endpoint.isSafeToRepeat = true
        return endpoint
    }

    package func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void> {
        conditional(.delete, record, in: collection)
    }

    /// Derives the id from the idempotency key. A PocketBase id is 15 lowercase letters and digits.
    package func chosenID(forKey key: String) -> String? {
        Digest.sha256(Array(key.utf8)).prefix(15).map { String($0 % 36, radix: 36) }.joined()
    }

    package func json(_ collection: RemoteCollection) -> RecordJSON {
        RecordJSON(collection) { spelling in
            (spelling.createdAt, spelling.updatedAt, spelling.image) = ("created", "updated", "image")
            spelling.emptyText = ""
            spelling.imageURL = { "/api/files/\(collection.path)/\($0)/\($1)" }
            spelling.ownKeys = ["collectionId", "collectionName", "expand", "owner"]
        }
    }

    /// A write with a precondition. The collection's rule answers 404 unless `if_updated` equals the time of the
    /// record's last change.
    func conditional(
        _ method: HTTPRequest.Method, _ base: AnyRecord, in collection: RemoteCollection, body: HTTPBody? = nil
    ) -> Endpoint<Void> {
        let seconds = Timestamp(microseconds: base.version).rfc3339.prefix(19).map { $0 == "T" ? " " : $0 }
        let milliseconds = String(1_000 + base.version / 1_000 % 1_000).dropFirst()
        var endpoint = Endpoint<Void>(method, path(collection.path, "records", base.id), body: body)
        endpoint.query = [("if_updated", String(seconds) + "." + milliseconds + "Z")]
        return endpoint
    }

    private struct Row: Decodable {
        let id: String
    }

    static func quoted(_ text: String) -> String {
        "'" + text.unicodeScalars.map { $0 == "'" || $0 == "\\" ? "\\\($0)" : String($0) }.joined() + "'"
    }
}
