import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// An id means nothing without its collection.
struct OverlappingIDTests {
    @Test(arguments: [true, false])
    func aDeleteDoesNotWaitForAWriteThatRefersToTheSameIDInAnotherCollection(isSentAlone: Bool) async throws {
        let device = FakeDevice.shop(FakeServer(quirks: [.integerIDs]))
        try await device.addItem("Cap")
        let doomed = try await device.addOrder("Ann", of: "Cap")
        let stuck = try await device.addOrder("Bob", of: "Cap")
        try #require(doomed.id == stuck.fields.item.id)
        await device.server.failWrites(holding: "poison", with: .outcomeUnknown(cause: .server(.failed(code: 500))))
        _ = try await device.orders(.always).edit(stuck.id, shown: stuck, ["note": "poison"])

        _ = try await device.orders(isSentAlone ? .never : .always).delete(doomed)
        try await device.sync()

        #expect(await device.server.orderLines == ["Bob Cap"])
    }
}
