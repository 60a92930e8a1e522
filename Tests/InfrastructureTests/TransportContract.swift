import Foundation
import StrataURLSession
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

extension ScriptedServer {
    func request(_ method: HTTPRequest.Method = .get, _ path: String = "/", body: String? = nil) -> HTTPRequest {
        var request = HTTPRequest(method, Address(url + path)!)
        request.body = body.map { HTTPBody(contentType: "text/plain", segments: [.bytes(Data($0.utf8))]) }
        return request
    }
}

extension HTTPTransport {
    func failure(_ request: HTTPRequest) async -> NetworkError? {
        await #expect(throws: NetworkError.self) { try await send(request) }
    }
}

/// What every transport must do, over a real socket.
struct TransportContract {
    enum Kind: CaseIterable {
        case curl, urlSession

        var transport: any HTTPTransport { self == .curl ? CurlTransport() : URLSessionTransport() }
    }

    @Test(arguments: Kind.allCases)
    func carriesARequestAndItsReply(kind: Kind) async throws {
        let server = ScriptedServer { .http(201, $0.body, headers: ["X-Echo": $0["X-Key"] ?? ""]) }
        var request = server.request(.patch, "/a%2Fb?q=a%2Bb", body: "한글")
        request.secretHeaders["X-Key"] = Secret("k")
        let response = try await kind.transport.send(request)
        #expect((response.status, response.headers["x-echo"], response.body) == (201, "k", Data("한글".utf8)))
        #expect(server.requests.map(\.line) == ["PATCH /a%2Fb?q=a%2Bb HTTP/1.1"])
    }

    @Test(arguments: Kind.allCases, [302, 307, 401, 404, 503])
    func judgesNoStatusAndFollowsNoRedirect(kind: Kind, status: Int) async throws {
        let server = ScriptedServer { _ in
            .http(status, "x", headers: ["Location": "/elsewhere", "WWW-Authenticate": "Basic realm=\"x\""])
        }
        #expect(try await kind.transport.send(server.request(.post, body: "x")).status.code == status)
        #expect(server.requests.count == 1)
    }

    @Test(arguments: Kind.allCases)
    func knowsThatARefusedRequestNeverLeft(kind: Kind) async {
        let failure = await kind.transport.failure(
            HTTPRequest(.post, Address("http://127.0.0.1:\(ScriptedServer.refusingPort)/")!))
        #expect(failure?.transportFailure == .refused && failure?.mayHaveBeenSaved == false)
    }

    @Test(arguments: Kind.allCases, ["", "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf"])
    func aReplyThatIsCutOffIsALostConnection(kind: Kind, reply: String) async {
        let server = ScriptedServer { _ in .bytesThenClose(Data(reply.utf8)) }
        let failure = await kind.transport.failure(server.request(.post, body: "x"))
        #expect(failure?.transportFailure == .connectionLost && failure?.mayHaveBeenSaved == true)
    }

    @Test(arguments: Kind.allCases, ["x", nil])
    func neverResendsAPostWhenAReusedConnectionDies(kind: Kind, body: String?) async throws {
        let server = ScriptedServer { $0.path == "/warm" ? .http(200) : .close }
        let transport = kind.transport
        _ = try await transport.send(server.request(.get, "/warm"))
        _ = await transport.failure(server.request(.post, "/write", body: body))
        withKnownIssue("URLSession on Linux resends a POST that has no body. Strata sends none.") {
            #expect(server.requests.map(\.path) == ["/warm", "/write"])
        } when: {
            kind == .urlSession && body == nil
        }
    }

    @Test(
        arguments: Kind.allCases, [HTTPRequest.Timeout.whole(.milliseconds(100)), .withoutProgress(.milliseconds(100))])
    func givesUpOnASilentServer(kind: Kind, timeout: HTTPRequest.Timeout) async {
        let server = ScriptedServer { _ in .silence }
        var request = server.request()
        request.timeout = timeout
        #expect(await kind.transport.failure(request)?.transportFailure == .timedOut)
    }

    @Test(arguments: Kind.allCases)
    func canBeCancelled(kind: Kind) async throws {
        let server = ScriptedServer { _ in .silence }
        let sending = Task { await kind.transport.failure(server.request(.post, body: "x")) }
        try await eventually { !server.requests.isEmpty }
        sending.cancel()
        let failure = await sending.value
        #expect(failure?.transportFailure == .cancelled && failure?.mayHaveBeenSaved == true)
    }

    @Test(arguments: Kind.allCases)
    func refusesALineBreakInAHeader(kind: Kind) async {
        let server = ScriptedServer { _ in .http(200) }
        var request = server.request()
        request.headers["X-Name"] = "a\r\nX-Forged: 1"
        #expect(await kind.transport.failure(request)?.transportFailure == .badRequest)
        #expect(server.requests.isEmpty)
    }

    @Test(arguments: Kind.allCases)
    func holdsItsLimitFromBothSidesAndAgainstAnEndlessReply(kind: Kind) async throws {
        let server = ScriptedServer { request in
            Int(request.path.dropFirst()).map { .http(200, Data(count: $0)) }
                ?? .endless(head: "HTTP/1.1 200 OK\r\n\r\n", piece: Data(count: 999))
        }
        var requests = ["/5000", "/5001", "/endless"].map { server.request(.get, $0) }
        for index in requests.indices { requests[index].replyLimit = 5_000 }
        #expect(try await kind.transport.send(requests[0]).body.count == 5_000)
        for request in requests[1...] {
            #expect(await kind.transport.failure(request)?.description == "tooLarge(limit: 5000)")
        }
    }

    @Test(arguments: Kind.allCases)
    func movesFilesBothWaysAndCanSendOneAgain(kind: Kind) async throws {
        let (folder, text) = (TemporaryFolder(), String(repeating: "0123456789", count: 30_000))
        let server = ScriptedServer { .http(200, $0.body) }
        var request = server.request(.post)
        request.body = HTTPBody(
            contentType: "text/plain",
            segments: [.bytes(Data("<".utf8)), .file(path: try folder.write("up", text), size: text.count)])
        request.destination = folder.path + "/down"
        for _ in 1...2 {
            #expect(try await kind.transport.send(request).body.isEmpty)
            #expect(try folder.read("down") == "<" + text)
        }
    }
}

struct URLSessionTransportTests {
    private final class Canned: URLProtocol {
        override class func canInit(with request: URLRequest) -> Bool { true }
        override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
        override func stopLoading() {}

        override func startLoading() {
            if let number = Int(request.url!.lastPathComponent),
                let code = URLError.Code(rawValue: number) as URLError.Code?
            {
                return client!.urlProtocol(self, didFailWithError: URLError(code))
            }
            let response = HTTPURLResponse(
                url: request.url!, statusCode: 418, httpVersion: nil, headerFields: ["ETag": "e"])!
            client?.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
            client?.urlProtocol(self, didLoad: Data("tea".utf8))
            client?.urlProtocolDidFinishLoading(self)
        }
    }

    private let transport: URLSessionTransport = {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.protocolClasses = [Canned.self]
        return URLSessionTransport(configuration: configuration)
    }()

    @Test func repliesComeThroughAURLProtocol() async throws {
        let response = try await transport.send(HTTPRequest(.get, Address("https://a.test/x")!))
        #expect((response.status, response.headers["etag"], response.body) == (418, "e", Data("tea".utf8)))
    }

    @Test(arguments: [
        (URLError.Code.cannotFindHost, NetworkError.TransportFailure.nameNotFound),
        (.serverCertificateUntrusted, .tlsCertificate),
    ])
    func errorsAreToldApart(code: URLError.Code, failure: NetworkError.TransportFailure) async {
        #expect(
            await transport.failure(HTTPRequest(.get, Address("https://a.test/\(code.rawValue)")!))?.transportFailure
                == failure)
    }

    @Test func aPinThatCannotBeCheckedFailsTheRequest() async {
        var request = HTTPRequest(.get, Address("https://a.test/x")!)
        request.trust.pin = [0]
        #expect(await transport.failure(request)?.transportFailure == .tlsPin)
    }
}
