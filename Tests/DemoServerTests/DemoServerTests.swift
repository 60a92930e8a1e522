import Foundation
import Testing

@testable import StrataDemoServer
@testable import StrataInfrastructure
@testable import StrataTestSupport

/// The server's promises, over the wire. The schema itself is checked by scripts/check-api.
final class DemoServerTests {
    private struct Answer {
        let status: Int
        let json: [String: Any]

        subscript(key: String) -> String { json[key] as? String ?? "" }
        func each(_ key: String) -> [String] {
            (json["data"] as? [[String: Any]] ?? []).map { $0[key] as? String ?? "" }
        }
    }

    private let folder = TemporaryFolder()
    private let transport = CurlTransport()
    private let server: DemoServer
    private var tokens = Answer(status: 0, json: [:])

    init() async throws {
        server = try DemoServer(folder: folder.path, mode: .standalone(allowsFaults: true))
        tokens = try await send(
            .post, "auth/register", #"{"email":"a@x.test","password":"marker-password","full_name":"A"}"#)
    }

    deinit { onOwnThread(server.stop) }

    private func request(_ method: HTTPRequest.Method, _ path: String, on other: DemoServer? = nil) -> HTTPRequest {
        var request = HTTPRequest(method, Address((other ?? server).url + "/" + path)!)
        request.secretHeaders["Authorization"] = Secret("Bearer " + tokens["access_token"])
        return request
    }

    @discardableResult
    private func send(
        _ method: HTTPRequest.Method, _ path: String, _ body: String? = nil, headers: [String: String] = [:],
        on other: DemoServer? = nil
    )
        async throws -> Answer
    {
        var request = request(method, path, on: other)
        request.headers = headers
        request.body = body.map { HTTPBody(contentType: "application/json", segments: [.bytes(Data($0.utf8))]) }
        let response = try await transport.send(request)
        return Answer(
            status: response.status.code,
            json: (try? JSONSerialization.jsonObject(with: response.body)) as? [String: Any] ?? [:])
    }

    private func add(_ name: String) async throws -> String {
        try await send(.post, "items", #"{"name":"\#(name)","price":1}"#)["id"]
    }

    @Test func aRefreshTokenStaysGoodUntilItsSuccessorIsUsed() async throws {
        func refresh(_ old: Answer) async throws -> Answer {
            try await send(.post, "auth/refresh", #"{"refresh_token":"\#(old["refresh_token"])"}"#)
        }
        #expect(try await refresh(tokens).status == 200)
        let successor = try await refresh(tokens)
        #expect(try await [refresh(successor).status, refresh(tokens).status] == [200, 401])
    }

    @Test func aBatchJudgesEachWriteAsIfItHadComeAlone() async throws {
        let id = try await add("Lamp")
        let requests = [
            #"{"method":"POST","path":"/items","headers":{"Idempotency-Key":"k"},"body":{"name":"Desk","price":1}}"#,
            #"{"method":"POST","path":"/items","body":{"name":"","price":1}}"#,
            #"{"method":"PATCH","path":"/items/\#(id)","headers":{"If-Match":"\"7\""},"body":{"price":2}}"#,
            #"{"method":"DELETE","path":"/items/\#(id)"}"#, #"{"method":"POST","path":"/auth/logout"}"#,
        ]
        let batch = try await send(.post, "batch", #"{"requests":[\#(requests.joined(separator: ","))]}"#)
        let responses = try #require(batch.json["responses"] as? [[String: Any]])
        #expect(responses.map { $0["status"] as? Int } == [201, 422, 412, 204, 404])
        try await send(.post, "items", #"{"name":"Desk","price":1}"#, headers: ["Idempotency-Key": "k"])
        #expect(try await send(.get, "items").each("name") == ["Desk"])

        let tooMany = Array(repeating: requests[0], count: 1_001).joined(separator: ",")
        #expect(try await send(.post, "batch", #"{"requests":[\#(tooMany)]}"#).status == 413)
    }

    @Test func noPasswordOrTokenIsStored() throws {
        for name in folder.entries {
            let stored = try Data(contentsOf: URL(filePath: folder.path + "/" + name))
            for secret in ["marker-password", tokens["access_token"], tokens["refresh_token"]] {
                #expect(stored.range(of: Data(secret.utf8)) == nil)
            }
        }
    }

    @Test func anAccountSeesOnlyItsOwn() async throws {
        let id = try await add("Mine")
        #expect(try await send(.get, "users/1").json["email"] == nil)
        tokens = try await send(.post, "auth/login", #"{"email":"Demo@example.com","password":"demo-password"}"#)
        #expect(try await [send(.get, "items/" + id).status, send(.delete, "items/" + id).status] == [404, 404])
        #expect(try await send(.get, "items?per_page=1000").each("name").count > 200)
    }

    @Test func aKeyIsLookedUpBeforeIfMatchAndAFailureIsNotStored() async throws {
        let path = "items/" + (try await add("Lamp"))
        let headers = ["If-Match": "\"1\"", "Idempotency-Key": "k"]
        #expect(try await send(.patch, path, #"{"price":"-1"}"#, headers: headers).status == 422)
        for _ in 1...2 {
            #expect(try await send(.patch, path, #"{"price":"2"}"#, headers: headers).json["version"] as? Int == 2)
        }
        #expect(try await send(.patch, path, #"{"price":"3"}"#, headers: ["If-Match": "\"1\""]).status == 412)
    }

    @Test func theFeedHasEachItemsLatestChangeOnly() async throws {
        let (first, second) = try await (add("A"), add("B"))
        try await send(.delete, "items/" + first)
        let start = try await send(.get, "feed?limit=1")
        let rest = try await send(.get, "feed?after=" + start["next_cursor"])
        #expect(start.each("id") + rest.each("id") == [second, first])
        #expect(rest.each("type") == ["delete"])
        #expect(try await send(.get, "feed?after=other-1").status == 422)
    }

    @Test func searchAndSortFoldCase() async throws {
        for name in ["b 100%", "STRASSE", "A"] { _ = try await add(name) }
        #expect(try await send(.get, "items?sort=-name").each("name") == ["STRASSE", "b 100%", "A"])
        #expect(try await send(.get, "search?q=stra%C3%9Fe").each("name") == ["STRASSE"])
        #expect(try await send(.get, "search?q=%25").each("name") == ["b 100%"])
    }

    @Test(arguments: [
        "[]", "{", #"{"name":"# + String(repeating: "[", count: 500) + String(repeating: "]", count: 500) + "}",
    ])
    func aBodyThatIsNoFlatObjectIsRefused(body: String) async throws {
        #expect(try await send(.post, "items", body).status == 400)
    }

    @Test func aCountedFaultIsNotUsedUpInTheBackground() async throws {
        try await send(.post, "faults", #"{"kind":"status","value":503,"times":1}"#)
        #expect(
            try await [
                send(.get, "health", headers: ["Priority": "u=7"]).status, send(.get, "health").status,
                send(.get, "health").status,
            ] == [200, 503, 200])
    }

    @Test func theBuiltInServerWantsItsKeyAndFaultsAreOptIn() async throws {
        let builtIn = try DemoServer(folder: folder.path, mode: .builtIn(key: Secret("k")))
        let plain = try DemoServer(folder: folder.path, mode: .standalone(allowsFaults: false))
        defer { for other in [builtIn, plain] { onOwnThread(other.stop) } }
        #expect(
            try await [
                send(.get, "faults", on: builtIn).status,
                send(.get, "faults", headers: [DemoServer.keyHeader: "k"], on: builtIn).status,
            ] == [403, 200])
        #expect(try await send(.get, "faults", on: plain).status == 404)
    }
}
