import EngineFakes
import StrataTerminal
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import StrataDomain
@testable import StrataShopDomain

@MainActor
struct WatchCommandTests {
    private struct Watch: WatchUseCase {
        func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError) {
            await report(.live)
            let jug = WatchedChange(
                change: .upsert(ItemRecord.sample(name: "Jug").erased), formerTitle: nil, fields: [])
            await report(.changes([jug], in: ItemFields.collection))
            await report(.interrupted(.timedOut))
            throw .unauthorized(.ended)
        }
    }

    @Test func aBurstIsOneLineThatNamesFieldsAndWhatWasDeleted() {
        var burst = Burst()
        let record = ItemRecord.sample().erased
        for _ in 1...1_200 {
            burst.add(
                WatchedChange(change: .upsert(record), formerTitle: "Lamp", fields: [ItemFields.field(at: \.price)]))
        }
        burst.add(WatchedChange(change: .delete(id: "2"), formerTitle: "Jug", fields: []))
        #expect(burst.line(about: ItemFields.collection).plain == "items: 1,200 changed (price), 1 deleted (“Jug”)")
    }

    @Test func eachEventIsALineAndAFailureThatLastsEndsIt() async {
        let result = await TestShell().run("watch", with: [WatchCommand { _ in Watch() }])
        #expect(result.screen.contains("added   Jug"))
        #expect(result.screen.contains("Watching resumes when it is back."))
        #expect(result.status == 4)
    }
}
