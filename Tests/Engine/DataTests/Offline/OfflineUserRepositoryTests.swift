import StrataDomain
import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct OfflineUserRepositoryTests {
    let folder = TemporaryFolder()
    var session: SessionFiles { SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil)) }

    private func users(_ stub: StubTransport, mode: OfflineMode) -> OfflineUserRepository {
        OfflineUserRepository(
            RemoteUserRepository(
                api: stub.api(ReferenceBackend.forEngine), endpoints: ReferenceBackend.forEngine, session: session),
            session: session,
            mode: mode)
    }

    @Test func offlineTheProfileComesFromTheSignInWithNoRequest() async throws {
        try session.begin(.sample, tokens: Tokens(access: Secret("a"), refresh: Secret("r")))
        let stub = StubTransport([:])
        let profile = try await users(stub, mode: .always).profile()
        #expect(profile.value == .sample && profile.isStale)
        #expect(await stub.requests.isEmpty)
    }

}
