import StrataFakes
import Testing

@testable import StrataDomain
@testable import StrataPresentation
@testable import StrataTestSupport

@MainActor
struct ViewModelTests {
    let loader = ViewModel<Int>()
    let slow = Behaviour()

    private func startSlowLoad() async throws -> Task<Void, Never> {
        slow.hold()
        let load = Task {
            await loader.load { () async throws(AppError) in
                try await slow.perform("load")
                return 2
            }
        }
        try await eventually { slow.calls.count == 1 }
        return load
    }

    @Test func aFailureKeepsTheLastGoodContent() async {
        await loader.load { 1 }
        await loader.load { () throws(AppError) in throw .timedOut }
        #expect(loader.state == .failed(UserMessage(.timedOut), previous: 1))
    }

    @Test func aCancelledLoadIsNoFailure() async throws {
        await loader.load { 1 }
        let load = try await startSlowLoad()
        #expect(loader.state == .loading(previous: 1))
        load.cancel()
        await load.value
        #expect(loader.state == .loaded(1) && loader.wasCancelled)
    }

    @Test func aSlowOldLoadNeverReplacesANewerOne() async throws {
        let old = try await startSlowLoad()
        await loader.load { 3 }
        slow.release()
        await old.value
        #expect(loader.state == .loaded(3))
    }

    @Test(arguments: [
        (AppError.unauthorized(.ended), Recovery.signIn),
        (.rateLimited(retryAfter: .seconds(9)), .retry(after: .seconds(9))),
    ])
    func aMessageSaysWhatToDoAsAValue(error: AppError, recovery: Recovery) {
        #expect(UserMessage(error).recovery == recovery)
    }
}
