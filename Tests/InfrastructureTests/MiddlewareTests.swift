import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

private func request(_ method: HTTPRequest.Method = .get, _ url: String = "https://a.test/x", key: String? = nil)
    -> HTTPRequest
{
    var request = HTTPRequest(method, Address(url)!)
    request.headers["Idempotency-Key"] = key
    request.secretHeaders["X-Key"] = Secret("secret")
    return request
}

struct RetryTests {
    let clock = TestClock()

    private func send(_ request: HTTPRequest, _ replies: StubTransport.Reply...) async -> (
        attempts: Int, failure: NetworkError?
    ) {
        let stub = StubTransport(["\(request.method.rawValue) /x": replies])
        var failure: NetworkError?
        do { _ = try await stub.behind(.standard(tokens: nil, retry: Retry(clock: clock) { 0.5 })).send(request) } catch
        { failure = error }
        return (await stub.requests.count, failure)
    }

    @Test func waitsLongerEachTimeAndGivesUpAfterThreeAttempts() async {
        #expect(await send(request(), .status(503)).failure?.attempts == 3)
        #expect(clock.sleeps == [.milliseconds(250), .milliseconds(500)])
    }

    @Test func onlyPassingStatusesAreTriedAgain() async {
        var retried: [Int] = []
        for code in 100...599 where await send(request(), .status(code)).attempts > 1 { retried.append(code) }
        #expect(retried == [408, 429, 500, 502, 503, 504])
    }

    @Test(arguments: [
        (StubTransport.Reply.failing(.refused), 3), (.status(429), 3), (.status(503), 1), (.status(408), 1),
        (.failing(.connectionLost, afterSending: true), 1), (.failing(.timedOut, afterSending: true), 1),
    ])
    func aPostIsResentOnlyIfItWasNotActedOnOrHasAKey(reply: StubTransport.Reply, attempts: Int) async {
        #expect(await send(request(.post), reply).attempts == attempts)
        #expect(await send(request(.patch), reply).attempts == attempts)
        #expect(await send(request(.post, key: "k"), reply).attempts == 3)
    }

    @Test func aFailedSecurityCheckIsNotTriedAgain() async {
        #expect(await send(request(), .failing(.tlsPin)).attempts == 1)
    }

    @Test func anEarlierAttemptThatMayHaveLandedIsRemembered() async {
        #expect(
            await send(request(.post, key: "k"), .failing(.timedOut, afterSending: true), .failing(.refused)).failure?
                .mayHaveBeenSaved == true)
    }

    @Test(arguments: [("30", [30]), ("Wed, 21 Oct 2015 07:28:07 GMT", [7]), ("31", []), ("99999999999999999999", [])])
    func retryAfterIsObeyedUpToThirtySeconds(value: String, waits: [Int]) async {
        _ = await send(
            request(), .status(429, headers: ["retry-after": value, "date": "Wed, 21 Oct 2015 07:28:00 GMT"]),
            .status(200))
        #expect(clock.sleeps == waits.map { .seconds($0) })
    }

    @Test func cancellingEndsTheWait() async throws {
        let clock = TestClock(isAutomatic: false)
        let stack = StubTransport(["GET /x": [.status(503)]]).behind(.standard(tokens: nil, retry: Retry(clock: clock)))
        let sending = Task { try await stack.send(request()) }
        try await eventually { !clock.sleeps.isEmpty }
        sending.cancel()
        let failure = await #expect(throws: NetworkError.self) { try await sending.value }
        #expect(failure?.transportFailure == .cancelled && failure?.mayHaveBeenSaved == true)
    }

    @Test func observersHearOfEachStep() async throws {
        struct Listener: HTTPObserver {
            let heard = Shared<[String]>([])
            func observe(_ event: HTTPEvent, of request: HTTPRequest) {
                heard.update { $0.append(String("\(event)".prefix { $0 != "(" })) }
            }
        }
        let listener = Listener()
        _ = try await StubTransport(["GET /x": [.failing(.refused), .status(200)]])
            .behind(.standard(tokens: nil, retry: Retry(clock: clock), observers: [listener])).send(request())
        #expect(listener.heard.value == ["started", "failed", "willRetry", "started", "answered"])
    }
}

struct RedirectTests {
    private func follow(_ request: HTTPRequest, _ status: Int, to location: String) async -> (
        requests: [HTTPRequest], failure: String?
    ) {
        let method = request.method.rawValue
        let stub = StubTransport([
            "\(method) /x": [.status(status, headers: ["location": location])], "\(method) /y": [.status(200)],
        ])
        var failure: String?
        do { _ = try await stub.behind(.standard(tokens: nil)).send(request) } catch { failure = error.description }
        return (await stub.requests, failure)
    }

    @Test(arguments: [("/y", 1), ("https://b.test/y", 0), ("https://a.test:444/y", 0)])
    func secretsStayWithTheirOrigin(location: String, secrets: Int) async {
        #expect(await follow(request(), 302, to: location).requests.map(\.secretHeaders.count) == [1, secrets])
    }

    @Test(arguments: [
        (307, "/y", true), (308, "/y", true), (301, "/y", false), (302, "/y", false), (303, "/y", false),
        (307, "https://b.test/y", false),
    ])
    func aWriteFollowsOnlyA307Or308AtHome(status: Int, location: String, follows: Bool) async {
        let (requests, failure) = await follow(request(.post), status, to: location)
        #expect(requests.map(\.method) == (follows ? [.post, .post] : [.post]))
        #expect(failure == (follows ? nil : "redirect(.notFollowed)"))
    }

    @Test func httpsNeverDropsToHTTP() async {
        #expect(await follow(request(), 302, to: "http://a.test/y").failure == "redirect(.toPlainHTTP)")
    }

    @Test(arguments: [(5, true), (6, false)])
    func fiveRedirectsAreTheLimit(count: Int, arrives: Bool) async {
        let stub = StubTransport([
            "GET /x": Array(repeating: .status(302, headers: ["location": "/x"]), count: count) + [.status(200)]
        ])
        #expect(await (try? stub.behind(.standard(tokens: nil)).send(request()))?.status == (arrives ? 200 : nil))
    }

    @Test func plainHTTPBeyondLoopbackNeedsPermissionAlsoAfterARedirect() async {
        var remote = request(.get, "http://a.test/x")
        #expect(await follow(remote, 200, to: "").requests.isEmpty)
        remote.trust.allowsHTTP = true
        #expect(await follow(remote, 200, to: "").failure == nil)
        #expect(
            await follow(request(.get, "http://127.0.0.1/x"), 302, to: "http://a.test/y").failure
                == "transport(.plainHTTP)")
    }
}
