import StrataDomain
import StrataFakes
import StrataPresentation
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import EnginePresentation
@testable import StrataTestSupport

@MainActor
struct SyncViewModelTests {
    let useCase = FakeSyncUseCase(unsent: 2)
    let clock = TestClock(isAutomatic: false)

    @Test func aSyncLoadsAndThenUpdatesTheCount() async throws {
        let model = SyncViewModel(useCase)
        useCase.behaviour.hold()
        let syncing = Task { await model.sync() }
        try await eventually { model.state.isLoading }
        useCase.behaviour.release()
        await syncing.value
        #expect(model.state.content?.sent == 2 && model.status?.unsent == 0)
    }

    @Test func inTheBackgroundItWaitsOutAnOutageSendsAndThenRests() async throws {
        let model = SyncViewModel(useCase, clock: clock)
        useCase.behaviour.failure = FakeServer.outage
        var news: [SyncViewModel.News] = []
        let syncing = Task { await model.syncInBackground { news.append($0) } }
        try await eventually { clock.sleeps.count == 1 }
        #expect(model.status?.connectivity.isOnline == false && useCase.behaviour.calls == ["ping"])
        useCase.behaviour.failure = nil
        clock.advance(by: .seconds(15))
        await syncing.value
        #expect(news == [.sent(2)] && model.status?.unsent == 0)
    }
}
