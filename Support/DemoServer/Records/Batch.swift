import StrataInfrastructure

/// Handles `POST /batch`, which runs many writes in one request and one transaction. Each write succeeds or fails as if
/// it had been sent alone.
struct Batch: Decodable {
    struct Request: Decodable {
        let method: String
        let path: String
        let headers: [String: String]?
        let body: [String: DemoValue]?
    }

    let requests: [Request]

    /// `route` is called for each request in the batch, and returns the response to that request.
    static func run(_ exchange: Exchange, in store: Store, route: (Exchange) -> Reply) throws(Problem) -> Reply {
        let batch: Batch = try exchange.json(limit: 16 << 20)
        guard batch.requests.count <= 1_000 else { throw Problem(413, "A batch holds at most 1,000 requests.") }
        return try store.write { _ in
            var body = Array(#"{"responses":["#.utf8)
            for (index, request) in batch.requests.enumerated() {
                let reply = route(exchange.part(request))
                body += #"\#(index == 0 ? "" : ","){"status":\#(reply.status.code),"body":"#.utf8
                body += (reply.body.isEmpty ? Array("null".utf8) : reply.body) + "}".utf8
            }
            return Reply(status: 200, headers: ["Content-Type": "application/json"], body: body + "]}".utf8)
        }
    }
}
