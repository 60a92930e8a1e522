import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

/// The device flow, against stubs that answer as the well-known providers are documented to.
struct DeviceLoginRepositoryTests {
    private static let first = "GET /.well-known/oauth-authorization-server"
    private static let second = "GET /.well-known/openid-configuration"
    private static let code = StubTransport.Reply.status(
        200,
        #"{"device_code":"d","user_code":"U","verification_url":"https://a.test/go","expires_in":"900","interval":"7"}"#
    )

    let folder = TemporaryFolder()

    private static func metadata(issuer: String = "https://a.test/") -> StubTransport.Reply {
        .status(
            200,
            #"{"issuer":"\#(issuer)","device_authorization_endpoint":"/d","token_endpoint":"/t","scopes_supported":["offline_access"]}"#
        )
    }

    private func repository(_ stub: StubTransport, _ client: OAuthSignIn.Client = .init(id: "app"))
        -> RemoteDeviceLoginRepository
    {
        let oauth = OAuthSignIn(api: stub.api(ReferenceBackend.forEngine), client: client)
        let files = SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil))
        let refresher = TokenRefresher(
            store: AccountTokens(session: files, accountID: nil), isBadToken: { _, _ in false }, refresh: { _ in nil })
        return RemoteDeviceLoginRepository(
            oauth: oauth,
            auth: RemoteAuthRepository(
                api: stub.api(ReferenceBackend.forEngine), endpoints: ReferenceBackend.forEngine, method: oauth,
                files: files, refresher: refresher))
    }

    @Test func aCodeIsAskedForWithAllThatAProviderNeedsAndReadInAnySpelling() async throws {
        let stub = StubTransport([Self.first: [.status(500)], Self.second: [Self.metadata()], "POST /d": [Self.code]])
        var client = OAuthSignIn.Client(id: "app")
        client.audience = "api"
        client.secret = { Secret("s") }
        let code = try await repository(stub, client).requestCode()
        #expect(code.address == "https://a.test/go")
        #expect([code.lifetime, code.interval] == [.seconds(900), .seconds(7)])
        #expect(await stub.requests.last?.bodyText == "audience=api&client_id=app&client_secret=s&scope=offline_access")
    }

    @Test func aPollsAnswerIsReadWhateverItsStatus() async throws {
        let answers: [StubTransport.Reply] = [
            .status(200, #"{"error":"authorization_pending"}"#), .status(400, #"{"error":"authorization_declined"}"#),
        ]
        let repository = repository(
            StubTransport([Self.first: [Self.metadata()], "POST /d": [Self.code], "POST /t": answers]))
        let code = try await repository.requestCode()
        #expect(try await repository.approval(of: code) == .pending)
        await #expect(throws: AppError.engine(.signInDeclined)) { try await repository.approval(of: code) }
    }

    @Test(arguments: [
        (metadata(issuer: "https://impostor.test"), AppError.decoding(.field("issuer"))),
        (.status(200, #"{"token_endpoint":"/t"}"#), .unsupported(.named("signing in with a device code"))),
        (.status(500), .server(.failed(code: 500))),
    ])
    func metadataThatCannotBeUsedSaysWhy(reply: StubTransport.Reply, error: AppError) async {
        await #expect(throws: error) {
            try await repository(StubTransport([Self.first: [reply], "POST /d": [Self.code]])).requestCode()
        }
    }
}
