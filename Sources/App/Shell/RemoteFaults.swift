import StrataCommands
import StrataData
import StrataDomain
import StrataInfrastructure

/// Sets, lists and clears the demo server's simulated failures through its `/faults` route.
struct RemoteFaults: FaultControl {
    private struct List: Decodable {
        let data: [Fault]
    }

    let api: APIClient

    func add(_ fault: Fault) async throws(AppError) -> [Fault] {
        var body: [String: JSONValue] = ["kind": .string(fault.kind)]
        body["value"] = fault.value.map(JSONValue.number)
        body["times"] = fault.times.map(JSONValue.integer)
        body["retry_after"] = fault.retryAfter.map(JSONValue.integer)
        body["seed"] = fault.seed.map(JSONValue.integer)
        return try await send(Endpoint<List>(.post, ["faults"], body: .json(body), needsToken: false)).data
    }

    func faults() async throws(AppError) -> [Fault] {
        try await send(Endpoint<List>(.get, ["faults"], needsToken: false)).data
    }
    func clear() async throws(AppError) { try await send(Endpoint<Void>(.delete, ["faults"], needsToken: false)) }

    private func send<Response>(_ endpoint: Endpoint<Response>) async throws(AppError) -> Response {
        do { return try await api.send(endpoint, to: .read()) } catch {
            guard error == .notFound(.route) || error == .unauthorized(.refused) else { throw error }
            throw .unsupported(.named("faults, which need the built-in server or serve --faults"))
        }
    }
}
