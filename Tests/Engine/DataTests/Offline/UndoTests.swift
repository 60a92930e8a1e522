import EngineDomain
import Testing

@testable import Domain
@testable import EngineFakes
@testable import ShopDomain

struct UndoTests {
    let device = FakeDevice.shop()

    @Test(arguments: [-300, 300])
    func aDeletedRecordComesBackBesideAnEqualOneWhateverTheClockSays(offset: Int) async throws {
        let device = FakeDevice.shop(FakeServer(quirks: [.clockOffset(seconds: offset)]))
        try await device.addItem("Cap")
        _ = try await device.inScript.delete(try await device.addItem("Cap"))

        #expect(try await device.undoLastCommand().leftAloneCount == 0)
        #expect(await device.server.prices == ["Cap 1.00", "Cap 1.00"])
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
