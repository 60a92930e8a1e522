import EngineDomain
import Testing

@testable import Domain
@testable import EngineFakes
@testable import ShopDomain

struct UndoTests {
    let device = FakeDevice.shop()

    @Test(arguments: [true, false])
    func aDeletedRecordComesBackOnceWhateverEqualOneThereIs(isTwinOlder: Bool) async throws {
        let cap = try await device.addItem("Cap")
        var twin = ItemRecord.sample("twin", cap.fields, at: Timestamp.now.microseconds)
        _ = try await device.inScript.delete(cap)
        if !isTwinOlder { twin.createdAt = .now }
        await device.server.put(twin)
        #expect(try await device.undoLastCommand().leftAloneCount == (isTwinOlder ? 0 : 1))
        #expect(await device.server.items.count == (isTwinOlder ? 2 : 1))
    }

    @Test func aReferenceIsNotPutBackOnARecordThatIsGone() async throws {
        let old = try await device.addItem("Old")
        try await device.addItem("New")
        let order = try await device.addOrder("Corner", of: "Old")
        _ = try await device.orders().edit(order.id, shown: nil, ["item": "New"])
        await device.server.put(.delete(id: old.id))
        #expect(try await device.undoLastCommand().leftAlone.map(\.lostReference) == ["item"])
        #expect(device.store.count() == 0)
    }
}
