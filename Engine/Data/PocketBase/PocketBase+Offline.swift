package import EngineDomain
package import EngineEndpoints
import StrataDomain
package import StrataInfrastructure

extension PocketBaseBackend: BatchEndpoints {
    /// PocketBase's default limit. A batch is saved completely or not at all.
    package var largestBatch: Int { 50 }
    package var batchRepliesKey: String? { nil }

    package func batch(_ requests: [BatchEntry]) -> Endpoint<Void> {
        .batch(requests, at: ["api", "batch"], targetKey: "url")
    }

    package func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>? {
        var endpoint = list(collection, RecordQuery(pageSize: nil), at: .number(1))
        endpoint.query = [
            ("filter", ids.map { "id=" + Self.quoted($0) }.joined(separator: "||")), ("perPage", String(largestBatch)),
            ("skipTotal", "1"),
        ]
        return endpoint
    }

    /// Wraps the write in a batch, which is one transaction. Outside a batch, another write can be saved between the
    /// check of a rule and the save.
    package func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>? {
        batch([write.asBatchEntry()]).reading { response throws(NetworkError) in
            guard let first = try response.decoded(by: HTTPResponse.inBatch).first else {
                throw NetworkError(.emptyBody, mayHaveBeenSaved: true)
            }
            return try write.read(first)
        }
    }
}

extension PocketBaseBackend: FeedEndpoints {
    /// Reads the collection `NAME_changes`, starting with the cursor's own row. That row or a later one always exists,
    /// so a reply that is not empty proves that the token is valid and that the server was not restored from a backup.
    package func feed(_ collection: RemoteCollection, after cursor: String?, limit: Int) -> Endpoint<Page<Change>> {
        let json = json(collection)
        let start = cursor.map { Int($0) ?? .max } ?? 0
        return Endpoint(
            .get, path(collection.path + "_changes", "records"),
            query: [
                "sort": "number", "filter": "number>=\(start)", "expand": "record", "skipTotal": "1",
                "perPage": String(min(limit + 1, RecordQuery.largestPage)),
            ]
        ) { response throws(NetworkError) in
            guard let page = try response.decoded(by: { try Self.changes(after: start, from: $0, json) }) else {
                // The server was restored from a backup. Throw 422, as the reference API does for an unknown cursor.
                throw NetworkError(.status(HTTPResponse(422)))
            }
            return page
        }
    }

    /// Returns nil if the reply has no rows, not even the cursor's own row.
    private static func changes(after start: Int, from decoder: any Decoder, _ json: RecordJSON) throws -> Page<Change>?
    {
        let reply = try decoder.container(keyedBy: AnyKey.self)
        var rows = try reply.nestedUnkeyedContainer(forKey: "items")
        guard start == 0 || !rows.isAtEnd else { return nil }
        var page = Page<Change>(
            [], next: .cursor(String(start)), hasMore: try rows.count == reply.decode(Int.self, forKey: "perPage"))
        while !rows.isAtEnd {
            let row = try rows.nestedContainer(keyedBy: AnyKey.self)
            let number = try row.decode(Int.self, forKey: "number")
            let id = try row.decode(String.self, forKey: "key")
            guard number > start else { continue }
            if try row.decode(String.self, forKey: "record").isEmpty {
                page.elements.append(.delete(id: id))
            } else {
                // The record is missing if it was just deleted, or if a rule hides it. The page then ends before this
                // row, or fails if this is its first row, so that no change is ever skipped.
                let expanded = try row.nestedContainer(keyedBy: AnyKey.self, forKey: "expand")
                if !expanded.contains("record"), page.next != .cursor(String(start)) {
                    page.hasMore = true
                    break
                }
                _ = try expanded.nestedContainer(keyedBy: AnyKey.self, forKey: "record")
                do {
                    page.elements.append(.upsert(try json.record(from: expanded.superDecoder(forKey: "record"))))
                } catch {
                    page.unreadable.append(UnreadableRow(id: id, field: error.fieldPath ?? "row"))
                }
            }
            page.next = .cursor(String(number))
        }
        return page
    }
}
