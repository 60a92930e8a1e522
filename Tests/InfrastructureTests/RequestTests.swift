import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

struct RequestTests {
    let server = ServerConfiguration(url: "https://example.test/api/v1")!

    private func target(_ endpoint: Endpoint<Void>) throws -> String {
        try server.request(for: endpoint).address.target
    }

    @Test func usersTextStaysInItsPlaceInAURL() throws {
        let endpoint = Endpoint<Void>(.get, ["items", "../users/me"], query: ["q": "a+b&c=한\r\n", "none": nil]) { _ in }
        #expect(try target(endpoint) == "/api/v1/items/..%2Fusers%2Fme?q=a%2Bb%26c%3D%ED%95%9C%0D%0A")
        #expect(throws: NetworkError.self) { try target(Endpoint(.get, ["items", ".."])) }
    }

    @Test func aSecretQueryIsSentAndNotShown() throws {
        var endpoint = Endpoint<Void>(.get, ["x"], query: ["token": "secret"]) { _ in }
        endpoint.hasSecretQuery = true
        #expect(try target(endpoint) == "/api/v1/x?token=secret")
        #expect(try server.request(for: endpoint).shownTarget == "/api/v1/x")
    }

    @Test(arguments: [
        ("/a.png", true), ("https://example.test/a.png", true), ("https://cdn.test/a.png", false),
        ("//example.test:8443/a", false),
    ])
    func onlyTheServersOwnOriginGetsTheToken(link: String, getsToken: Bool) throws {
        #expect(try server.request(for: Endpoint<Void>(.get, .link(link))).needsToken == getsToken)
    }

    @Test(arguments: ["http://example.test/a.png", "file:///etc/hostname"])
    func aLinkMayNotLeaveHTTPS(link: String) {
        #expect(throws: NetworkError.self) { try server.request(for: Endpoint<Void>(.get, .link(link))) }
    }

    @Test(arguments: [
        ("127.0.0.1", true), ("LOCALHOST", true), ("[::1]", true), ("127.0.0.1.example.test", false),
        ("128.0.0.1", false),
    ])
    func loopbackIsToldFromItsLookalikes(host: String, isLoopback: Bool) {
        #expect(Address("http://\(host)/")?.origin.isLoopback == isLoopback)
    }

    @Test func everyStatusHasACategory() {
        let categories: [HTTPStatus.Category] = [.informational, .success, .redirection, .clientError, .serverError]
        for code in 100...599 { #expect(HTTPStatus(code).category == categories[code / 100 - 1]) }
        #expect(HTTPStatus(451).description == "451 Unavailable For Legal Reasons")
        #expect(HTTPStatus(299).name == nil)
    }

    @Test func secretsCannotBePrinted() {
        var request = HTTPRequest(.post, Address("https://example.test")!)
        request.secretHeaders["Authorization"] = Secret("marker")
        request.body = .json(["password": .string("marker")])
        let all: [Any] = [
            request, Tokens(access: Secret("marker"), refresh: Secret("marker")),
            HTTPResponse(200, body: Data("marker".utf8)),
        ]
        var text = "\(all) \(String(reflecting: all))"
        dump(all, to: &text)
        #expect(!text.contains("marker") && !text.contains("109"))
    }

    private struct Thing: Decodable { let sizes: [Int] }

    @Test(arguments: [
        (200, "", "emptyBody"), (204, "", "emptyBody"), (200, " <html>", "decoding(.html)"),
        (200, "{", "decoding(.notJSON)"),
        (200, #"{"sizes":[1,"x"]}"#, #"decoding(.field("sizes[1]"))"#), (500, #"{"sizes":[1]}"#, "status(500)"),
        (200, String(repeating: "[", count: 100_000), "decoding(.notJSON)"),
    ])
    func statusComesBeforeDecodingAndFailuresAreToldApart(status: Int, body: String, failure: String) async throws {
        let client = HTTPClient(
            configuration: server, transport: StubTransport(["GET /api/v1/x": [.status(status, body)]]),
            middleware: [StatusCheck()])
        let call = try client.call(Endpoint<Thing>(.get, ["x"]))
        #expect(await #expect(throws: NetworkError.self) { try await call.fire() }?.description == failure)
    }

    @Test func aCallCanBeFiredAnyNumberOfTimesAndA204IsNotDecoded() async throws {
        let stub = StubTransport(["DELETE /api/v1/x": [.status(204, "junk")]])
        let call = try HTTPClient(configuration: server, transport: stub, middleware: []).call(
            Endpoint<Void>(.delete, ["x"]))
        #expect(await stub.requests.isEmpty)
        for _ in 1...2 { try await call.fire() }
        #expect(await stub.requests.count == 2)
    }
}
