import EngineFakes
import Testing

@testable import Domain
@testable import EngineCommands
@testable import EngineDomain
@testable import ShopDomain

@MainActor
struct WatchCommandTests {
    private struct Watch: WatchUseCase {
        func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError) {
            await report(.live)
            await report(.change(.upsert(ItemRecord.sample(name: "Jug").erased), in: ItemFields.collection))
            await report(.interrupted(.timedOut))
            throw .unauthorized(.ended)
        }
    }

    @Test func eachEventIsALineAndAFailureThatLastsEndsIt() async {
        let result = await TestShell().run("watch", with: [WatchCommand { _ in Watch() }])
        #expect(result.screen.contains("added   Jug"))
        #expect(result.screen.contains("Watching resumes when it is back."))
        #expect(result.status == 4)
    }
}
