import StrataDomain
import StrataFakes
import StrataPresentation
import Testing

@testable import EngineFakes
@testable import EnginePresentation
@testable import StrataTestSupport

@MainActor
struct DeviceLoginViewModelTests {
    @Test(arguments: [true, false])
    func theCodeShowsOnlyWhileTheUserIsAwaited(isCancelled: Bool) async throws {
        let login = FakeDeviceLogin()
        let model = DeviceLoginViewModel(login)
        login.behaviour.hold()
        let waiting = Task { await model.signIn() }
        try await eventually { model.code == FakeDeviceLogin.code }
        if isCancelled { waiting.cancel() } else { login.behaviour.release() }
        await waiting.value
        #expect(model.code == nil && model.state == (isCancelled ? .idle : .loaded(.sample)))
    }
}
