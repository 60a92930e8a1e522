import Domain
import Infrastructure

/// The demo server's `/faults` route. A server without it answers 404, which here means "unsupported".
struct DemoFaults: FaultRepository {
    let api: API

    private struct List: Decodable {
        struct Entry: Decodable {
            let kind: String
            let value: Double?
            let times: Int?
            let retryAfter: Int?
            let seed: Int?

            enum CodingKeys: String, CodingKey {
                case kind, value, times, seed
                case retryAfter = "retry_after"
            }
        }

        let data: [Entry]

        var faults: [Fault] {
            data.map {
                Fault(kind: $0.kind, value: $0.value, times: $0.times, retryAfter: $0.retryAfter, seed: $0.seed)
            }
        }
    }

    func add(_ fault: Fault) async throws(AppError) -> [Fault] {
        var body: [String: JSONValue] = ["kind": .string(fault.kind)]
        body["value"] = fault.value.map { .verbatim($0.isFinite ? String($0) : "null") }
        body["times"] = fault.times.map(JSONValue.integer)
        body["retry_after"] = fault.retryAfter.map(JSONValue.integer)
        body["seed"] = fault.seed.map(JSONValue.integer)
        return try await send(Endpoint<List>(.post, ["faults"], body: .json(body), needsToken: false)).faults
    }

    func faults() async throws(AppError) -> [Fault] {
        try await send(Endpoint<List>(.get, ["faults"], needsToken: false)).faults
    }

    func clearFaults() async throws(AppError) { try await send(Endpoint<Void>(.delete, ["faults"], needsToken: false)) }

    private func send<Response>(_ endpoint: Endpoint<Response>) async throws(AppError) -> Response {
        try api.backend.capabilities.require(.faults)
        do { return try await api.send(endpoint, to: .read()) } catch {
            throw [.notFound(.route), .unauthorized(.refused)].contains(error) ? .unsupported(.faults) : error
        }
    }
}
