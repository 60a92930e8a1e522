import EngineDomain
import EngineFakes
import StrataDomain
import StrataShopDomain
import Testing

struct ActionTests {
    private let device = FakeDevice()
    private let stock = RecordAction<ItemFields>("stock") { $0.tags = ["stocked"] }

    @Test func aFailureOfTheAppsOwnParksAQueuedWriteWithThatReason() async throws {
        let limit = AppError.custom(FailureCode("plan_limit"))
        _ = try await device.offline.add(["name": "Lamp", "price": "1"])
        await device.server.failWrites(holding: "Lamp", with: limit)
        #expect(try await device.sync().problem == .engine(.parked(entry: 1, reason: limit)))
    }

    @Test func correctingARejectedCreateLeavesTheActionAfterItAsItIs() async throws {
        let id = try #require(try await device.offline.add(["name": "Bad", "price": "1"]).record).id
        _ = try await device.offline.perform(stock, on: id, shown: nil)
        await device.server.failWrites(holding: "Bad", with: .invalid("name", .taken))
        try await device.sync()
        _ = try await device.offline.edit(id, shown: nil, ["name": "Good"])
        #expect(try await device.outbox.lines().map(\.entry.write.action) == [nil, "stock"])
        try await device.sync()
        #expect(await device.server.items.map { [$0.fields.name] + $0.fields.tags } == [["Good", "stocked"]])
    }

    @Test func anActionThatCountsIsNotTakenForSomeoneElsesAndIsGivenUpWhole() async throws {
        let lamp = try await device.addItem("Lamp")
        let raise = RecordAction<ItemFields>("raise") {
            ($0.price, $0.tags) = (Price(cents: $0.price.cents + 100)!, ["raised"])
        }
        _ = try await device.offline.perform(raise, on: lamp.id, shown: lamp)
        await device.server.put(lamp.changed { $0.price = Price(cents: 200)! })
        #expect(try await device.sync().left == 1)
        let entry = try #require(try device.outbox.numbers().first)
        #expect(try await device.outbox.resolve(entry.number, for: .theirs).status == .unchanged)
        #expect(await device.server.items.map(\.fields.tags) == [[]])
    }

    @Test func anActionIsStillOneAfterAMerge() async throws {
        let lamp = try await device.addItem("Lamp")
        _ = try await device.offline.perform(stock, on: lamp.id, shown: lamp)
        let entry = try #require(try await device.outbox.lines().first).entry
        #expect(entry.after(.changedElsewhere(lamp.changed { $0.name = "Light" }.erased))?.write.action == "stock")
    }
}
