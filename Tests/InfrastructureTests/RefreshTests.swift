import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

struct RefreshTests {
    private static func tokens(_ number: Int) -> Tokens {
        Tokens(access: Secret("a\(number)"), refresh: Secret("r\(number)"))
    }

    private struct Store: TokenStore {
        let folder = TemporaryFolder()
        let stored = Shared<Tokens?>(RefreshTests.tokens(1))

        func tokens() -> Tokens? { stored.value }
        func lockForRefresh() async throws(StorageError) -> FileLock {
            try await FileLock.acquire(folder.path + "/lock")
        }

        func replace(_ old: Tokens, with new: Tokens?) -> Tokens? {
            stored.update {
                if $0 == old { $0 = new }
                return $0
            }
        }
    }

    /// Takes only the second access token.
    private struct Server: HTTPTransport {
        func send(_ request: HTTPRequest) async -> HTTPResponse {
            await Task.yield()
            if request.address.target == "/away" { return HTTPResponse(302, headers: ["location": "https://b.test/x"]) }
            return HTTPResponse(request.secretHeaders["Authorization"] == Secret("Bearer a2") ? 200 : 401)
        }
    }

    private let store = Store()
    private let refreshes = Shared(0)

    /// Each call stands for another process.
    private func process(_ refresh: @escaping TokenRefresher.Refresh = { _ in tokens(2) }) -> any HTTPTransport {
        let refresher = TokenRefresher(store: store) { [refreshes] old async throws(NetworkError) in
            refreshes.update { $0 += 1 }
            return try await refresh(old)
        }
        return Server().behind(.standard(tokens: refresher))
    }

    private func outcome(_ transport: any HTTPTransport, path: String = "/x") async -> String {
        var request = HTTPRequest(.get, Address("https://a.test" + path)!)
        request.needsToken = true
        do { return try await transport.send(request).description } catch { return error.description }
    }

    @Test func aHundredTasksInFourProcessesShareOneRefresh() async {
        let processes = (0..<4).map { _ in process() }
        let outcomes = await withTaskGroup { group in
            for index in 0..<100 { group.addTask { await outcome(processes[index % 4]) } }
            return await group.reduce(into: []) { $0.append($1) }
        }
        #expect(outcomes == Array(repeating: "200 OK", count: 100))
        #expect(refreshes.value == 1)
    }

    @Test func onlyARejectedRefreshEndsTheSignIn() async {
        for failure in [
            NetworkError(.status(HTTPResponse(503))), NetworkError(.status(HTTPResponse(400))),
            NetworkError(.transport(.connectionLost)),
        ] {
            #expect(await outcome(process { _ throws(NetworkError) in throw failure }) == failure.description)
            #expect(store.tokens() == Self.tokens(1))
        }
        #expect(
            await outcome(process { _ in nil })
                == "signedOut")
        #expect(store.tokens() == nil)
    }

    @Test(arguments: [false, true])
    func aFailedRefreshKeepsWhatIsKnownOfTheUsersOwnRequest(mayHaveBeenSaved: Bool) async {
        let stub = StubTransport(["GET /x": [.failing(.timedOut, afterSending: mayHaveBeenSaved), .status(401)]])
        let refresher = TokenRefresher(store: store) { _ throws(NetworkError) in
            throw NetworkError(.transport(.timedOut), mayHaveBeenSaved: true)
        }
        var request = HTTPRequest(.get, Address("https://a.test/x")!)
        request.needsToken = true
        let failure = await stub.behind(.standard(tokens: refresher, retry: Retry(clock: TestClock()))).failure(request)
        #expect(failure?.isFromRefresh == true && failure?.mayHaveBeenSaved == mayHaveBeenSaved)
    }

    @Test func aTokenThatAnotherProcessStoredMayHaveExpiredToo() async {
        let transport = process()
        _ = await outcome(transport, path: "/away")
        store.stored.update { $0 = Self.tokens(7) }
        #expect(await outcome(transport) == "200 OK")
        #expect(refreshes.value == 1)
    }

    @Test func aRequestThatNeedsNoTokenGetsNone() async {
        store.stored.update { $0 = Self.tokens(2) }
        #expect(await process().failure(HTTPRequest(.get, Address("https://a.test/x")!))?.description == "status(401)")
    }

    @Test func a401ForAFreshTokenIsNotRefreshedAgain() async {
        #expect(await outcome(process { _ in Self.tokens(3) }) == "status(401)")
        #expect(refreshes.value == 1)
        #expect(store.tokens() == Self.tokens(3))
    }

    @Test func aRefreshThatLandsAfterLogoutIsDropped() async {
        let transport = process { _ in
            store.stored.update { $0 = nil }
            return Self.tokens(2)
        }
        #expect(await outcome(transport) == "signedOut")
        #expect(store.tokens() == nil)
    }

    @Test func anotherOrigins401CausesNoRefresh() async {
        #expect(await outcome(process(), path: "/away") == "status(401)")
        #expect(refreshes.value == 0)
    }

    @Test func aCancelledCallerDoesNotCutTheRefreshOff() async throws {
        let clock = TestClock(isAutomatic: false)
        let transport = process { _ async throws(NetworkError) in
            do { try await clock.sleep(for: .seconds(1)) } catch { throw NetworkError(.transport(.cancelled)) }
            return Self.tokens(2)
        }
        let caller = Task { await outcome(transport) }
        try await eventually { !clock.sleeps.isEmpty }
        caller.cancel()
        #expect(await caller.value == "transport(.cancelled)")
        clock.advance(by: .seconds(1))
        try await eventually { store.tokens() == Self.tokens(2) }
    }
}
