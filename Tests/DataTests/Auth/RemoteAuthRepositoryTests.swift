import Testing

@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct RemoteAuthRepositoryTests {
    let folder = TemporaryFolder()

    private func auth(_ stub: StubTransport) -> RemoteAuthRepository {
        let files = SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil))
        let refresher = TokenRefresher(
            store: AccountTokens(session: files, accountID: nil), refresh: { _ in nil })
        return RemoteAuthRepository(
            api: stub.api(), endpoints: ReferenceBackend(), method: PasswordSignIn(ReferenceBackend(), api: stub.api()),
            files: files, refresher: refresher)
    }

    @Test func aLoginFetchesTheProfileAndIsStored() async throws {
        let stub = StubTransport([
            "POST /auth/login": [.status(200, #"{"access_token":"a","refresh_token":"r"}"#)],
            "GET /users/me": [.status(200, #"{"id":7,"full_name":"Me","reg_date":"2026-01-01T00:00:00Z"}"#)],
        ])
        let account = try await auth(stub).login(name: "me@x.test", password: Password("secret"))
        #expect(try account.user.id == "7" && auth(stub).session() == .signedIn(account, isInKeyring: false))
        #expect(await stub.requests.first?.bodyText == #"{"email":"me@x.test","password":"secret"}"#)
    }

    @Test func aRefusedLoginStoresNothing() async throws {
        let auth = auth(StubTransport(["POST /auth/login": [.status(401)]]))
        await #expect(throws: AppError.invalidCredentials) {
            try await auth.login(name: "me@x.test", password: Password("wrong"))
        }
        #expect(try auth.session() == .signedOut)
    }
}
