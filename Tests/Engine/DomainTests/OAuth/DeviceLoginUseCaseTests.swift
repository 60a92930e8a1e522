import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataTestSupport

struct DeviceLoginUseCaseTests {
    let clock = TestClock()

    private func finish(after answers: Result<Approval, AppError>...) async throws(AppError) -> Account {
        let useCase = DefaultDeviceLoginUseCase(repository: FakeDeviceLogin(answering: answers), clock: clock)
        return try await useCase.finish(try await useCase.start())
    }

    @Test func slowDownAddsFiveSecondsForGoodAndAnOutageDoublesTheWait() async throws {
        let account = try await finish(
            after: .success(.slowDown), .success(.pending), .failure(.timedOut), .success(.signedIn(.sample)))
        #expect(account == .sample && clock.sleeps == [5, 10, 10, 20].map(Duration.seconds))
    }

    @Test func aCodeThatNoOneUsesExpires() async {
        await #expect(throws: AppError.engine(.codeExpired)) { try await finish() }
        #expect(clock.sleeps.count == 12)
    }

    @Test func aRefusalEndsTheWait() async {
        await #expect(throws: AppError.engine(.signInDeclined)) {
            try await finish(after: .failure(.engine(.signInDeclined)))
        }
    }
}
