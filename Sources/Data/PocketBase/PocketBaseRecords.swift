package import Domain
package import Infrastructure

extension PocketBaseBackend: RecordEndpoints, FeedEndpoints, BatchEndpoints {
    /// Its default. A batch is all or nothing.
    package var largestBatch: Int { 50 }
    package var batchRepliesKey: String? { nil }

    /// Pages go by id, so they do not shift under a concurrent write, and a walk of them needs no count.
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

    package func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>? {
        var endpoint = list(collection, RecordQuery(pageSize: nil), at: .number(1))
        endpoint.query = [
            ("filter", ids.map { "id=" + Self.quoted($0) }.joined(separator: "||")), ("perPage", String(largestBatch)),
            ("skipTotal", "1"),
        ]
        return endpoint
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

    /// An id is 15 small letters and digits.
    package func chosenID(forKey key: String) -> String? {
        Digest.sha256(Array(key.utf8)).prefix(15).map { String($0 % 36, radix: 36) }.joined()
    }

    /// A batch is one transaction. Outside one, another write can land between a rule's check and the save.
    package func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>? {
        batch([write.asBatchEntry()]).reading { response throws(NetworkError) in
            guard let first = try response.decoded(by: HTTPResponse.inBatch).first else {
                throw NetworkError(.emptyBody, mayHaveLanded: true)
            }
            return try write.read(first)
        }
    }

    /// Reads `NAME_changes`, from the cursor's own row on. That row or a later one is always there, which shows that
    /// the token is good and that the server has not gone back.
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
                // The server has gone back. This is how the reference API refuses a cursor that it does not know.
                throw NetworkError(.status(HTTPResponse(422)))
            }
            return page
        }
    }

    package func json(_ collection: RemoteCollection) -> RecordJSON {
        var spelling = RecordJSON.Spelling(createdAt: "created", updatedAt: "updated", image: "image", emptyText: "")
        spelling.imageURL = { "/api/files/\(collection.path)/\($0)/\($1)" }
        return RecordJSON(collection, spelling)
    }

    /// The collection's rule refuses it, with 404, unless the record was last changed at the time that it names.
    func conditional(
        _ method: HTTPRequest.Method, _ base: AnyRecord, in collection: RemoteCollection, body: HTTPBody? = nil
    ) -> Endpoint<Void> {
        let seconds = Timestamp(microseconds: base.version).rfc3339.prefix(19).map { $0 == "T" ? " " : $0 }
        let milliseconds = String(1_000 + base.version / 1_000 % 1_000).dropFirst()
        var endpoint = Endpoint<Void>(method, path(collection.path, "records", base.id), body: body)
        endpoint.query = [("if_updated", String(seconds) + "." + milliseconds + "Z")]
        return endpoint
    }

    package func batch(_ requests: [BatchEntry]) -> Endpoint<Void> {
        .batch(requests, at: ["api", "batch"], targetKey: "url")
    }

    private struct Row: Decodable {
        let id: String
    }

    /// Nil if not even the cursor's own row is there.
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
                // It is missing if it was deleted a moment ago, or a rule hides it. The page then ends before this row,
                // or fails if it is the first, so that no change is ever skipped.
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

    private static func quoted(_ text: String) -> String {
        "'" + text.unicodeScalars.map { $0 == "'" || $0 == "\\" ? "\\\($0)" : String($0) }.joined() + "'"
    }
}
