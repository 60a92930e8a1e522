import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain

struct OfflineAccountUseCaseTests {
    let auth = FakeAuth(session: .signedIn(.sample, isInKeyring: false))
    let data = FakeLocalData(unsent: 2)
    var account: DefaultOfflineAccountUseCase { DefaultOfflineAccountUseCase(auth: auth, data: data) }

    @Test func logoutKeepsUnsentWritesUnlessToldOtherwise() async throws {
        await #expect(throws: AppError.engine(.unsentWrites(2))) { try await account.logout(discardingUnsent: false) }
        #expect(data.unsentCount() == 2 && auth.session() != .signedOut)
        _ = try await account.logout(discardingUnsent: true)
        #expect(data.unsentCount() == 0 && auth.session() == .signedOut)
    }

}
