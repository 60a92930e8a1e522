import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// After a restore, a new item has the id of one that was lost.
struct IdentityTests {
    let device = FakeDevice.shop()
    let lost: ItemRecord
    var server: FakeServer { device.server }

    init() async throws {
        try await device.addItem("Kept")
        await device.server.makeBackup()
        lost = try await device.addItem("Lost")
        try await device.sync()
    }

    private func restoreAndReuseTheID() async throws {
        await server.restoreBackup()
        try #require(try await FakeDevice.shop(server).addItem("New", price: "2").id == lost.id)
    }

    @Test(arguments: [false, true])
    func anOrderDoesNotMoveToAnItemThatItsOwnBatchAdds(afterAKill: Bool) async throws {
        _ = try await device.offline.add(["name": "New", "price": "2"])
        _ = try await device.orders(.always).add(["customer": "Cy", "item": lost.id])
        for entry in device.store.entries where afterAKill { _ = try device.store.markUnknown(entry) }
        await server.restoreBackup()
        #expect(try await device.sync().left == 1)
        #expect(await server.items.last?.id == lost.id)
        #expect(await server.orderLines == [])
    }

    @Test func anOrderForALostItemThatIsStillInViewStaysOffTheNewOne() async throws {
        _ = try await device.offline.edit(lost.id, shown: nil, ["price": "5"])
        await server.restoreBackup()
        try await device.sync()
        _ = try await device.orders(.always).add(["customer": "Cy", "item": lost.id])
        try await restoreAndReuseTheID()
        try await device.sync()
        #expect(await server.orderLines == [])
    }

    @Test func aRestoreIsNoticedThoughTheSyncThatReadOnWasCutOff() async throws {
        await server.makeBackup()
        _ = try await device.inScript.edit(lost.id, shown: nil, ["price": "5"])
        await server.restoreBackup()
        try await FakeDevice.shop(server).addItem("New")
        await server.plan(.none, .gateway(FakeServer.outage))
        await #expect(throws: FakeServer.outage) { try await device.refreshItems() }
        await server.plan()
        try await device.refreshItems()
        #expect(await device.items == server.items)
    }

    @Test func undoLeavesTheNewItemAlone() async throws {
        _ = try await device.inScript.edit(lost.id, shown: nil, ["price": "2"])
        try await restoreAndReuseTheID()
        #expect(try await device.undoLastCommand().leftAlone.map(\.isDeleted) == [true])
        #expect(await server.prices == ["Kept 1.00", "New 2.00"])
    }

    @Test func undoOfADeleteBringsTheLostItemBackBesideIt() async throws {
        _ = try await device.inScript.delete(lost)
        try await restoreAndReuseTheID()
        try await device.undoLastCommand()
        #expect(await server.prices == ["Kept 1.00", "New 2.00", "Lost 1.00"])
    }

    @Test(arguments: [true, false])
    func aQueuedOrderIsParked(readsFirst: Bool) async throws {
        _ = try await device.orders(.always).add(["customer": "Ann", "item": "Lost"])
        try await restoreAndReuseTheID()
        if readsFirst { try await device.sync() } else { _ = try? await device.outbox.retry(3) }
        #expect(device.store.entries.map(\.state) == [.rejected(.invalid("item", .noSuchRecord(lost.id)))])
        #expect(await server.orderLines == [])
    }

    @Test func aQueuedEditOrDeleteNeitherLandsNorShowsOnIt() async throws {
        _ = try await device.offline.edit(lost.id, shown: lost, ["name": "Mine"])
        try await restoreAndReuseTheID()
        try await device.sync()
        #expect(device.items.map(\.fields.name) == ["Kept", "New"])
        _ = try await device.outbox.discard(3)

        _ = try device.engine().core.writer.enqueue(.delete(lost.erased))
        #expect(try await device.sync().left == 0)
        #expect(await device.items == server.items)
        #expect(await server.prices == ["Kept 1.00", "New 2.00"])
    }

    @Test func aRestoreThatOneCollectionShowsHoldsForAll() async throws {
        try await restoreAndReuseTheID()
        try await device.refreshItems()
        #expect(try device.store.copy(of: OrderFields.schema).state().mustRestart)
    }

    @Test func onlyARecordThatIsNewSinceCanBeAnUnknownCreate() async throws {
        let device = FakeDevice(server: FakeServer([.sample(name: "Vase", cents: 100)], capabilities: []))
        try await FakeDevice(server: device.server).addItem("Vase")
        try await device.sync()
        await device.server.plan(.loseRequest)
        _ = try? await device.addItem("Vase")
        #expect(try await device.outbox.lines().map(\.likelyMatches) == [[]])
    }
}
