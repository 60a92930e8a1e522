import Domain
import Fakes
import Testing

@testable import DataLayer
@testable import Infrastructure
@testable import TestSupport

struct RemoteUserRepositoryTests {
    let folder = TemporaryFolder()
    var session: SessionFiles { SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil)) }

    private func users(_ stub: StubTransport, mode: OfflineMode = .never) -> RemoteUserRepository {
        RemoteUserRepository(api: stub.api(), endpoints: ReferenceBackend(), session: session, mode: mode)
    }

    @Test func a404NamesTheUser() async {
        await #expect(throws: AppError.notFound(.user("42"))) {
            try await users(StubTransport(["GET /users/42": [.status(404)]])).user(withID: "42")
        }
    }

    @Test func offlineTheProfileComesFromTheSignInWithNoRequest() async throws {
        try session.begin(.sample, tokens: Tokens(access: Secret("a"), refresh: Secret("r")))
        let stub = StubTransport([:])
        let profile = try await users(stub, mode: .always).profile()
        #expect(profile.value == .sample && profile.isStale)
        #expect(await stub.requests.isEmpty)
    }
}
