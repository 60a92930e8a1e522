import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import EngineInfrastructure
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopData
@testable import StrataShopDomain
@testable import StrataTestSupport

struct PocketBaseBackendTests {
    let backend = PocketBaseBackend()

    private func failure(_ status: Int, _ body: String, to operation: StrataData.Operation) async -> AppError? {
        let api = StubTransport(["POST /x": [.status(status, body)]]).api(backend)
        return await #expect(throws: AppError.self) { try await api.send(Endpoint<Void>(.post, ["x"]), to: operation) }
    }

    @Test(arguments: [
        (#"{"status":400,"message":"Batch transaction failed.","data":{}}"#, AppError.timedOut),
        (
            #"{"status":400,"message":"Failed to create record.","data":{"id":{"code":"validation_pk_invalid"}}}"#,
            .conflict(.refused)
        ),
        (
            #"{"status":400,"message":"Batch transaction failed.","data":{"requests":{"0":{"response":{"status":429,"message":""}}}}}"#,
            .rateLimited(retryAfter: nil)
        ),
    ])
    func a400IsReadForWhatItMeans(body: String, error: AppError) async {
        #expect(await failure(400, body, to: .write()) == error)
    }

    @Test func aRightPasswordThatIsNotEnoughSaysWhy() async {
        #expect(await failure(401, #"{"mfaId":"x"}"#, to: .login) == .unauthorized(.needsSecondFactor))
        let unverified =
            #"{"status":403,"message":"The request doesn't satisfy the collection requirements to authenticate."}"#
        #expect(await failure(403, unverified, to: .login) == .unauthorized(.notVerified))
    }

    @Test func aPictureAndItsTokenStayBelowTheServersPath() async throws {
        let stub = StubTransport([
            "POST /pb/api/files/token": [.status(200, #"{"token":"t"}"#)],
            "GET /pb/api/files/items/1/a.png": [.status(200, "bytes")],
        ])
        let client = HTTPClient(
            configuration: try #require(ServerConfiguration(url: "https://a.test/pb")), transport: stub,
            middleware: [StatusCheck()])
        let folder = TemporaryFolder()
        let pictures = CachedPictureRepository(
            .items,
            api: APIClient(client: client, backend: backend, hasAccount: true), cache: ByteCache(folder: folder.path),
            mode: .never)
        var item = ItemRecord.sample()
        item.imageURL = "/api/files/items/1/a.png"
        #expect(Array(try await pictures.picture(of: item.erased)) == Array("bytes".utf8))
        #expect(await stub.requests.last?.address.target == "/pb/api/files/items/1/a.png?token=t")
    }

    @Test func itCannotBeAddedWithOAuth() {
        let folder = TemporaryFolder()
        let servers = FileServerRepository(
            folders: Folders(root: folder.path), secrets: SecretStore(keyring: nil), backends: [backend], counters: [])
        let server = ServerProfile(
            name: "a", url: "https://a.test", api: "pocketbase",
            settings: ["oauth": "https://b.test", "client_id": "c"])
        #expect(servers.errors(in: server) == [FieldError("oauth", .input(.notForAPI("pocketbase")))])
    }
}
