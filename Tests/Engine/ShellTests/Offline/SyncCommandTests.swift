import StrataDomain
import StrataFakes
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataShopDomain
@testable import StrataTerminal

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

    /// Entries 1 and 3 are conflicts. Entry 2 is an add that may have been saved, on a server with no keys.
    private func deviceWithParkedWrites() async throws -> FakeDevice {
        let items = ["a", "b"].map { ItemRecord.sample($0) }
        let device = FakeDevice(server: FakeServer(items.map { $0.changed { $0.name = "Theirs" } }, capabilities: []))
        let edits = items.map { Write.edit($0.erased, to: ItemRecord.sample(name: "Mine").erased.fields) }
        for write in [edits[0], .creating(ItemRecord.sample(name: "New").erased.fields), edits[1]] {
            let entry = try device.store.enqueue(write, key: uniqueID())
            if write.isCreate { try #require(try device.store.markUnknown(entry)) }
        }
        try await device.sync()
        return device
    }

    @Test(arguments: ["mine", "theirs"])
    func resolvingAllSettlesTheConflictsAndNamesTheUnknownAddThatItLeaves(side: String) async throws {
        let device = try await deviceWithParkedWrites()
        let result = await shell.run(
            "outbox resolve all \(side)", with: [OutboxCommands(outbox: { _ in device.outbox })])

        #expect(result.status == 0)
        #expect(result.screen.contains("Left entry 2."))
        #expect(device.store.entries.map(\.number) == [2])
        #expect(await device.server.items.count == 2)
    }

    @Test func retryingAllCountsWhatIsLeft() async throws {
        let device = try await deviceWithParkedWrites()
        let result = await shell.run("--json outbox retry all", with: [OutboxCommands(outbox: { _ in device.outbox })])

        #expect(result.screen.hasPrefix(#"{"settled":[],"left":3}"#))
    }

    @Test func aPersonCanSkipAConflict() async throws {
        let device = try await deviceWithParkedWrites()
        let result = await shell.run(
            "outbox resolve all", "s", "m", isPerson: true, with: [OutboxCommands(outbox: { _ in device.outbox })])

        #expect(result.screen.matches(of: /\d  conflict  edit “Lamp”/).count == 2)
        #expect(device.store.entries.map(\.number) == [1, 2])
    }
}
