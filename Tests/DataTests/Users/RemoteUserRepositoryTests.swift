import StrataFakes
import Testing

@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct RemoteUserRepositoryTests {
    let folder = TemporaryFolder()
    var session: SessionFiles { SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil)) }

    private func users(_ stub: StubTransport) -> RemoteUserRepository {
        RemoteUserRepository(api: stub.api(), endpoints: ReferenceBackend(), session: session)
    }

    @Test func a404NamesTheUser() async {
        await #expect(throws: AppError.notFound(.user("42"))) {
            try await users(StubTransport(["GET /users/42": [.status(404)]])).user(withID: "42")
        }
    }

}
