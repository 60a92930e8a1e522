package import EngineDomain
package import EngineEndpoints
import StrataData
import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

extension ReferenceBackend: FeedEndpoints {
    package func feed(_ collection: RemoteCollection, after cursor: String?, limit: Int) -> Endpoint<Page<Change>> {
        let json = json(collection)
        return Endpoint(.get, .path(route("feed", for: collection)), query: ["after": cursor, "limit": String(limit)]) {
            response throws(NetworkError) in
            try response.decoded { decoder in
                let reply = try decoder.container(keyedBy: AnyKey.self)
                let rows = try reply.superDecoder(forKey: "data").rows { try Self.change(from: $0, json) }
                return Page(
                    rows.readable,
                    next: .cursor(try reply.decodeIfPresent(String.self, forKey: "next_cursor") ?? cursor),
                    hasMore: try reply.decode(Bool.self, forKey: "has_more"), unreadable: rows.unreadable)
            }
        }
    }

    /// The record's JSON key is `item` in every collection's feed.
    private static func change(from decoder: any Decoder, _ json: RecordJSON) throws -> Change {
        let change = try decoder.container(keyedBy: AnyKey.self)
        switch try change.decode(String.self, forKey: "type") {
        case "upsert": return .upsert(try json.record(from: change.superDecoder(forKey: "item")))
        case "delete": return .delete(id: try change.decode(WireID.self, forKey: "id").value)
        default: throw try change.superDecoder(forKey: "type").unusableValue
        }
    }
}

extension ReferenceBackend: BatchEndpoints {
    package var largestBatch: Int { 1_000 }
    package var batchRepliesKey: String? { "responses" }

    package func batch(_ requests: [BatchEntry]) -> Endpoint<Void> {
        .batch(requests, at: ["batch"], targetKey: "path")
    }
}
