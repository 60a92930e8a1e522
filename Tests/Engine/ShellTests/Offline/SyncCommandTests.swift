import Domain
import Fakes
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import ShopDomain
@testable import Terminal

@MainActor
struct SyncCommandTests {
    let shell = TestShell()

    @Test func aSyncSaysWhatItSent() async {
        let sync = FakeSyncUseCase(unsent: 2)
        let commands = SyncCommands(sync: { _ in sync }, account: { _ in shell.auth }, schemas: [])
        #expect(await shell.run("sync", with: [commands]) == (0, "Sent 2 writes, received 0 changes."))
    }

    @Test func aConflictIsShownWithTheCommandThatSettlesIt() async throws {
        let device = FakeDevice(server: FakeServer([ItemRecord.sample().changed { $0.name = "Theirs" }]))
        _ = try device.store.enqueue(
            .edit(ItemRecord.sample().erased, to: ItemRecord.sample(name: "Mine").erased.fields), key: "k")
        let commands = OutboxCommands(outbox: { _ in device.outbox })
        let result = await shell.run("outbox retry 1", with: [commands])
        #expect(result.status == 7 && result.screen.hasSuffix("settle it with outbox resolve 1."))
        #expect(await shell.run("outbox resolve 1 mine", with: [commands]) == (0, "Saved “Mine”.  1"))
    }

    @Test func givingUpOnThePasswordNeverMakesRetryRepeatAWrite() async {
        shell.items.behaviour.failure = .outcomeUnknown(cause: .unauthorized(.ended), entry: 1)
        _ = await shell.run("items add name=Once price=1", "a", "b", "c", "retry", isPerson: true)
        #expect(shell.items.behaviour.calls == ["save"])
    }

}
