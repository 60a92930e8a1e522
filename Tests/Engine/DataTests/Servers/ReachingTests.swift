import EngineDomain
import StrataShopData
import Testing

@testable import EngineData
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure

struct ServerCheckTests {
    private func check(_ table: [String: [StubTransport.Reply]]) async -> [String: AppError?] {
        let api = StubTransport(table).api(ReferenceBackend.forEngine)
        let items = RemoteRecordRepository(.items, api: api, endpoints: ReferenceBackend.forEngine)
        let checks = await RemoteServerCheck(
            api: api, users: ReferenceBackend.forEngine, collections: [items], probes: []
        )
        .check()
        return Dictionary(uniqueKeysWithValues: checks.map { ($0.route, $0.problem) })
    }

    @Test func itStopsAtOnceIfTheServerCannotBeReached() async {
        #expect(
            await check(["GET /health": [.failing(.refused)]]) == [
                "GET /health without a token": .networkUnavailable(.refused)
            ])
    }

    @Test func eachRouteGetsItsOwnVerdict() async {
        let empty = #"{"data":[],"meta":{"total_pages":1,"total_count":0}}"#
        let checks = await check([
            "GET /health": [.status(204)], "GET /users/me": [.status(403)], "GET /items": [.status(200, empty)],
        ])
        #expect(
            checks == [
                "GET /health without a token": nil, "GET /users/me": .forbidden, "GET /items": nil,
                "GET /search": .notFound(.route),
            ])
    }
}

struct ConnectivityMonitorTests {
    @Test func anyAnswerMeansThatTheServerIsThere() async throws {
        let configuration = try #require(ServerConfiguration(url: "http://127.0.0.1:1"))
        let reachability = Reachability(of: configuration.origin)
        let client = HTTPClient(
            configuration: configuration,
            transport: StubTransport(["GET /health": [.failing(.refused), .status(500)]]),
            middleware: [StatusCheck(), Observation([reachability])])
        let monitor = DefaultConnectivityMonitor(
            api: APIClient(client: client, backend: ReferenceBackend.forEngine, hasAccount: true),
            reachability: reachability)
        for isOnline in [false, true] {
            await #expect(throws: AppError.self) { try await monitor.ping() }
            #expect(monitor.connectivity.isOnline == isOnline)
        }
    }
}
