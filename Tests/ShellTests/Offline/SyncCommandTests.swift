import Domain
import Fakes
import Testing

@testable import Shell

@MainActor
struct SyncCommandTests {
    let shell = TestShell()

    @Test func aSyncSaysWhatItSent() async {
        let sync = FakeSyncUseCase(unsent: 2)
        let commands = SyncCommands(sync: { _ in sync }, account: { _ in shell.auth }, schemas: [])
        #expect(await shell.run("sync", with: [commands]) == (0, "Sent 2 writes, received 0 changes."))
    }

    @Test func aConflictIsShownWithTheCommandThatSettlesIt() async throws {
        let device = FakeDevice(server: FakeServer([Item.sample().changed { $0.name = "Theirs" }]))
        _ = try device.store.enqueue(.edit(Item.sample().erased, to: Item.sample(name: "Mine").erased.fields), key: "k")
        let commands = OutboxCommands(outbox: { _ in device.outbox })
        let result = await shell.run("outbox retry 1", with: [commands])
        #expect(result.status == 7 && result.screen.hasSuffix("settle it with outbox resolve 1."))
        #expect(await shell.run("outbox resolve 1 mine", with: [commands]) == (0, "Saved “Mine”.  1"))
    }
}
