package import EngineDomain
import EngineEndpoints
package import StrataData
import StrataDomain
package import StrataEndpoints
import StrataInfrastructure

/// A backend that can check whether a server is configured as recommended.
package protocol SetupChecks: Backend {
    /// An implementation must not change anything on the server.
    func checkSetup(of collections: [RemoteRecordRepository], through api: APIClient) async -> [RouteCheck]
}

/// Tries the reads that the app needs, through the same endpoints that the app uses.
package struct RemoteServerCheck: ServerCheckUseCase {
    /// A read that an optional feature needs.
    package struct Probe: Sendable {
        let route: String
        let run: @Sendable () async throws(AppError) -> Void
    }

    private let api: APIClient
    private let users: any AuthEndpoints
    private let collections: [RemoteRecordRepository]
    private let probes: [Probe]

    package init(api: APIClient, users: any AuthEndpoints, collections: [RemoteRecordRepository], probes: [Probe]) {
        self.api = api
        self.users = users
        self.collections = collections
        self.probes = probes
    }

    package func check() async -> [RouteCheck] {
        var checks: [RouteCheck] = []
        @discardableResult
        func check<Value>(_ route: String, _ read: () async throws(AppError) -> Value) async -> Value? {
            do {
                let value = try await read()
                checks.append(RouteCheck(route: route, problem: nil))
                return value
            } catch {
                checks.append(RouteCheck(route: route, problem: error))
                return nil
            }
        }
        @discardableResult
        func check<Value>(_ endpoint: Endpoint<Value>, note: String = "") async -> Value? {
            await check(endpoint.route + note) { () async throws(AppError) in try await api.send(endpoint, to: .read())
            }
        }

        await check(users.health, note: " without a token")
        // Every further route would only repeat that the server cannot be reached.
        if case .networkUnavailable = checks.first?.problem { return checks }
        let user = await check(users.profile)
        let isSignedIn = user != nil
        if let endpoint = user.flatMap({ users.user(withID: $0.id) }) { await check(endpoint) }

        for records in collections {
            let queries = [RecordQuery()] + (users.capabilities.contains(.queries) ? [RecordQuery(text: "a")] : [])
            for query in queries {
                let page = await check(records.endpoints.list(records.collection, query, at: .number(1)).route) {
                    () async throws(AppError) in
                    try await records.page(of: query, at: .number(1)).value.requiringEveryRow()
                }
                if case .unsupported = checks.last?.problem { break }
                guard query.text == nil, let id = page?.elements.first?.id else { continue }
                await check(records.endpoints.record(records.collection, id: "{id}").route) {
                    () async throws(AppError) in
                    try await records.record(withID: id)
                }
            }
        }
        for probe in probes { await check(probe.route, probe.run) }
        if let backend = users as? any SetupChecks, isSignedIn {
            checks += await backend.checkSetup(of: collections, through: api)
        }
        return checks
    }
}

extension RouteCheck {
    /// A check for an optional feature of a server. `advice` says what happens without the feature, and how to add it.
    init(_ name: String, _ isThere: Result<Bool, AppError>, else advice: String) {
        switch isThere {
        case .success(true): self.init(route: name, problem: nil)
        case .success(false): self.init(route: name, problem: .unsupported(.named("this")), advice: advice)
        case .failure(let error): self.init(route: name, problem: error)
        }
    }
}

extension Page {
    @discardableResult
    func requiringEveryRow() throws(AppError) -> Page {
        if let row = unreadable.first { throw .decoding(.field(row.field)) }
        return self
    }
}

extension Endpoint {
    var route: String {
        switch location {
        case .path(let segments):
            "\(method.rawValue) \(segments.last == "" ? "" : "/")\(segments.joined(separator: "/"))"
        case .link(let link): "\(method.rawValue) \(link)"
        }
    }
}
