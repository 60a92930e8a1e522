import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// Text becomes a reference in one place, and a delete looks at what refers to its record.
struct ReferenceTests {
    let device = FakeDevice.shop()
    let cap: ItemRecord
    var server: FakeServer { device.server }

    init() async throws {
        cap = try await device.addItem("Wool Cap")
        try await device.addItem("Tea")
        try await device.addOrder("Ann", of: "wool  cap")
        try await device.addOrder("Bob", of: "Tea")
    }

    private func deleting(_ collection: CollectionName, where condition: String) -> BulkRequest {
        BulkRequest(collection, .matching([condition]), adjustment: nil)
    }

    @Test func aConditionThatExcludesANameKeepsItsOrders() async throws {
        let other = FakeDevice.shop(server)
        _ = try await other.bulk().run(other.bulk().plan(deleting(OrderFields.collection, where: "item!=Wool Cap")))
        #expect(await server.orderLines == ["Ann Wool Cap"])
    }

    @Test func aFilterTakesAName() async throws {
        let query = try ListInput(filters: ["item": "Wool Cap"], wantsAll: true).validated(for: OrderFields.schema)
            .query
        #expect(try await device.orders().page(1, of: query).value.elements.map(\.fields.customer) == ["Ann"])
        #expect(
            device.orders(.whenUnreachable).cachedPage(1, of: query)?.value.elements.map(\.fields.customer) == ["Ann"])
    }

    @Test func whatIsNeitherAnIDNorOneRecordsNameIsInvalid() async throws {
        try await device.addItem("Tea")
        for (text, reason) in [
            ("Hat", ValidationError.input(.noSuchRecord("Hat"))),
            ("Tea", .input(.sharedName(count: 2, candidates: ["s2 (1.00 · other)", "s5 (1.00 · other)"]))),
        ] {
            await #expect(throws: AppError.invalid("item", reason)) { try await device.addOrder("Cy", of: text) }
            await #expect(throws: AppError.invalid("item", reason)) {
                try await device.bulk().plan(deleting(OrderFields.collection, where: "item!=" + text))
            }
        }
    }

    @Test func aLookupThatFailsIsThatFailure() async throws {
        let repository = device.inScript.repository
        await server.plan(.gateway(.server(.failed(code: 500))))
        await #expect(throws: AppError.server(.failed(code: 500))) {
            try await DefaultLookupUseCase(repositories: [device.atPrompt.repository, repository]).id(
                of: "Tea", in: ItemFields.collection)
        }
    }

    @Test func aNameMeansWhoeverHasItNow() async throws {
        await server.put(cap.changed { $0.name = "Old Cap" })
        try await FakeDevice.shop(server).addItem("Wool Cap")
        #expect(try await device.addOrder("Cy", of: "Wool Cap").fields.item.id != cap.id)
    }

    @Test func aNameIsNotGuessedFromHalfACopy() async {
        await #expect(throws: AppError.engine(.notStored)) {
            try await FakeDevice.shop(server).orders(.always).add(["customer": "Cy", "item": "Tea"])
        }
    }

    @Test func aDeleteOfManyLeavesOutWhatIsInUse() async throws {
        try await device.addItem("Spare")
        let other = FakeDevice.shop(server)
        let plan = try await other.bulk().plan(deleting(ItemFields.collection, where: "price>0"))
        #expect(plan.inUse == ["Wool Cap", "Tea"])
        #expect(try await other.bulk().run(plan).problem == nil)
        #expect(await server.prices == ["Wool Cap 1.00", "Tea 1.00"])
    }

    @Test func aSingleDeleteSaysWhatItCosts() async {
        var record = cap.erased
        record.imageURL = "/cap.png"
        let lookup = DefaultLookupUseCase(repositories: [device.offline.repository, device.orders(.always).repository])
        let cost = await lookup.cost(ofDeleting: record)
        #expect(cost.referrers.map { "\($1) \($0.plural)" } == ["1 orders"])
        #expect(cost.pictures == 1)
    }

    @Test func anItemAndThenItsOrderAreBothDeleted() async throws {
        try await device.sync()
        _ = try await device.offline.delete(cap)
        _ = try await device.orders(.always).delete(Order(device.records(in: OrderFields.schema)[0]))
        #expect(try await device.sync().problem == nil)
        #expect(await server.prices == ["Tea 1.00"])
    }

    @Test func undoLeavesAnAddedRecordThatIsReferredToNow() async throws {
        try await device.addItem("New")
        try await FakeDevice.shop(server).addOrder("Cy", of: "New")
        #expect(try await device.undoLastCommand().leftAlone.map(\.isInUse) == [true])
    }
}
