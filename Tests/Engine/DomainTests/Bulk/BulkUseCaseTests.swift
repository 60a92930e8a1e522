import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct BulkUseCaseTests {
    let device = FakeDevice(
        server: FakeServer(
            [
                .sample("a", name: "Atlas", cents: 1_005, category: "books", tags: ["old"]),
                .sample("b", name: "Bread", cents: 300, category: "food", at: 1),
                .sample("c", name: "Canon", cents: 2_000, category: "books", at: 2),
            ], largestBatch: 1_000))
    var bulk: DefaultBulkUseCase { DefaultBulkUseCase(engine: device.engine()) }
    var undo: DefaultUndoUseCase { DefaultUndoUseCase(engine: device.engine()) }
    let raise = Adjustment(add: ["price": "10%"])

    private func plan(_ adjustment: Adjustment?, where condition: String = "category=books") async throws(AppError)
        -> BulkPlan
    {
        try await bulk.plan(BulkRequest(ItemFields.collection, .matching([condition]), adjustment: adjustment))
    }

    private func prices() async -> [String] { await device.server.items.map { "\($0.fields.name) \($0.fields.price)" } }

    @Test(arguments: [
        (Adjustment(add: ["price": "10%"]), ["price": "11.06"]),
        (Adjustment(subtract: ["price": "50 %"]), ["price": "5.03"]),
        (Adjustment(add: ["price": "0,5"]), ["price": "10.55"]),
        (Adjustment(subtract: ["price": "100%"]), ["price": "0.00"]),
        (Adjustment(add: ["tags": "new, old"]), ["tags": "old, new"]),
        (Adjustment(add: ["tags": "new"], subtract: ["tags": "old"]), ["tags": "new"]),
    ])
    func moneyRoundsHalfUpAndTagsAreASet(adjustment: Adjustment, expected: RecordInput) throws {
        let before = ItemRecord.sample(cents: 1_005, tags: ["old"]).erased.fields
        let after = ParsedAdjustment(adjustment, for: ItemFields.schema).apply(to: before).values
        #expect(after == ItemFields.schema.apply(expected, to: before).values)
    }

    @Test(arguments: ["colour=red", "price<cheap", "price~1", "category=toys", "price", "price==1", "price="])
    func aBadConditionIsRefusedBeforeAnyRequest(condition: String) async {
        let error = await #expect(throws: AppError.self) { try await plan(raise, where: condition) }
        #expect(error?.summary.hasPrefix("invalidInput") == true)
        #expect(await device.server.requests == 0)
    }

    @Test(arguments: [("tags=old,new", 0), ("tags!=old,new", 2), ("tags=old,", 1), ("tags=", 2)])
    func aListOfTagsIsOneConditionForEach(condition: String, count: Int) async throws {
        #expect(try await plan(nil, where: condition).writes.count == count)
    }

    @Test func undoTakesBackNeitherAnOlderCommandNorWhatSomeoneElseDidToo() async throws {
        _ = try await bulk.run(try await plan(raise))
        await device.server.setDown(true)
        _ = try await bulk.run(try await plan(Adjustment(set: ["price": "0"]), where: "name=bread"))
        await device.server.setDown(false)
        await device.server.put(await device.server.items[1].changed { $0.price = .zero })
        try await device.sync()
        #expect(try await undo.plan().writes.count == 0)
    }

    @Test func oneInvalidResultStopsThemAll() async {
        var fault = FieldError("price", .priceOutOfRange)
        fault.record = "Atlas"
        await #expect(throws: AppError.invalidInput([fault])) { try await plan(Adjustment(subtract: ["price": "15"])) }
    }

    @Test func aLostReplyAndASyncRaiseAPriceOnce() async throws {
        let plan = try await plan(raise)
        await device.server.plan(.loseReply, .refuse(FakeServer.outage))
        #expect(try await bulk.run(plan).problem != nil)
        await #expect(throws: AppError.outcomeUnknown(cause: nil, entry: 1)) {
            try await DefaultUndoUseCase(engine: device.engine(.always)).plan()
        }
        await #expect(throws: AppError.engine(.unfinishedCommand(left: 2))) { try await self.plan(raise) }
        try await device.sync()
        #expect(await prices() == ["Atlas 11.06", "Bread 3.00", "Canon 22.00"])
    }

    @Test func aPlanThatNoLongerHoldsWritesNothing() async throws {
        let plan = try await plan(raise)
        await device.server.put(await device.server.items[1].changed { $0.category = "books" })
        try await device.sync()
        await #expect(throws: AppError.engine(.changedSincePlan)) { try await bulk.run(plan) }
        #expect(device.store.entries.isEmpty)
    }

    @Test func undoLeavesAloneWhatHasChangedSinceAndGoesOneStep() async throws {
        _ = try await bulk.run(try await plan(Adjustment(add: ["price": "1", "tags": "sale"])))
        await device.server.put(await device.server.items[0].changed { $0.price = .zero })
        let plan = try await undo.plan()
        #expect(plan.leftAlone == [UndoPlan.LeftAlone(title: "Atlas", fields: ["price"])])
        #expect(try await undo.run(plan).problem == nil)
        #expect(await prices() == ["Atlas 0.00", "Bread 3.00", "Canon 20.00"])
        #expect(await device.server.items.map(\.fields.tags) == [["old"], [], []])
        await #expect(throws: AppError.engine(.nothingToUndo)) { try await undo.plan() }
    }

    @Test func undoDiscardsWhatHasNotLeftAndBringsBackWhatWasDeleted() async throws {
        try await device.sync()
        await device.server.setDown(true)
        #expect(try await bulk.run(try await plan(nil)).isQueued)
        _ = try await undo.run(try await undo.plan())
        #expect(device.store.entries.isEmpty && device.items.count == 3)

        await device.server.setDown(false)
        _ = try await bulk.run(try await plan(nil))
        #expect(await prices() == ["Bread 3.00"])
        _ = try await undo.run(try await undo.plan())
        #expect(await prices() == ["Bread 3.00", "Atlas 10.05", "Canon 20.00"])
    }
}
