import Testing

@testable import EngineData
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct OAuthSignInTests {
    let old = Tokens(access: Secret("a"), refresh: Secret("r+&"))
    let metadata = StubTransport.Reply.status(200, #"{"device_authorization_endpoint":"/d","token_endpoint":"/t"}"#)

    private func oauth(_ stub: StubTransport) -> OAuthSignIn {
        OAuthSignIn(api: stub.api(behind: [Retry(clock: TestClock())]), client: .init(id: "a b"))
    }

    @Test func theMetadataNamesTheRouteAndARefreshTokenThatIsNotRotatedStays() async throws {
        let stub = StubTransport([
            "GET /.well-known/openid-configuration": [metadata], "POST /t": [.status(200, #"{"access_token":"b"}"#)],
        ])
        #expect(try await oauth(stub).renew(old) == Tokens(access: Secret("b"), refresh: old.refresh))
        #expect(await stub.requests.last?.bodyText == "client_id=a%20b&grant_type=refresh_token&refresh_token=r%2B%26")
        #expect(await !oauth(stub).revoke(old), "It has no route for that")
    }

    @Test(arguments: [
        (400, "invalid_grant"), (400, "invalid_request"), (400, "interaction_required"), (200, "bad_refresh_token"),
    ])
    func aRefusalInOAuthsShapeEndsASignIn(status: Int, code: String) async throws {
        let stub = StubTransport(["POST /token/": [.status(status, #"{"error":"\#(code)"}"#)]])
        #expect(try await oauth(stub).renew(old) == nil)
    }

    @Test(arguments: [(401, ""), (400, #"{"error":"temporarily_unavailable"}"#), (429, #"{"error":"busy"}"#)])
    func anyOtherFailureKeepsIt(status: Int, body: String) async {
        let stub = StubTransport(["POST /token/": [.status(status, body)]])
        await #expect(throws: NetworkError.self) { try await oauth(stub).renew(old) }
    }

    @Test func aPollThatIsToldToSlowDownIsNotRepeatedAtOnce() async throws {
        let stub = StubTransport(["POST /t": [.status(429, #"{"error":"slow_down"}"#)]])
        let error = await #expect(throws: NetworkError.self) { try await oauth(stub).post([:], to: "/t", isPoll: true) }
        #expect(error?.response?.oauthError == "slow_down")
        #expect(await stub.requests.count == 1)
    }

    @Test func tokensAreNeverOfferedToAnotherIssuer() throws {
        let folder = TemporaryFolder()
        func session(_ issuer: String?) -> SessionFiles {
            SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil), issuer: issuer)
        }
        let user = User(id: "1", name: "", email: nil, bio: nil, avatarURL: nil, isPremium: false, registeredAt: .now)
        try session("https://one").begin(Account(loginName: "", user: user, storedAt: .now), tokens: old)
        #expect(try ["https://one", "https://two", nil].map { try session($0).tokens() } == [old, nil, nil])
    }
}
