import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// A command on many records is as careful as the command on one.
struct ManyRecordsTests {
    let device = FakeDevice.shop(FakeServer(largestBatch: 1_000, quirks: [.deletesRecordsInUse]))
    var colleague: FakeDevice { .shop(device.server) }

    @Test(arguments: [
        nil, Adjustment(set: ["price": "5"]), Adjustment(set: ["price": "1"]), Adjustment(add: ["price": "1"]),
    ])
    func aChangeThatTheUserHasNotSeenIsAConflict(adjustment: Adjustment?) async throws {
        let shown = [try await device.addItem("Cap"), try await device.addItem("Hat")]
        _ = try await colleague.inScript.edit(shown[1].id, shown: nil, ["price": "2"])
        var request = BulkRequest(ItemFields.collection, .ids(shown.map(\.id)), adjustment: adjustment)
        for item in shown { request.shown[item.id] = item.erased }

        let error = await #expect(throws: AppError.self) { try await device.bulk().plan(request) }
        #expect(error?.summary == "conflict(.changedElsewhere)")
    }

    @Test func aNamedRecordThatIsInUseStopsTheWholeDelete() async throws {
        let ids = [try await device.addItem("Cap").id, try await device.addItem("Hat").id]
        try await device.addOrder("Ann", of: "Cap")

        await #expect(throws: AppError.conflict(.inUse(title: "Cap"))) {
            try await device.bulk().plan(BulkRequest(ItemFields.collection, .ids(ids), adjustment: nil))
        }
    }

    @Test func aQueuedDeleteStopsAtAReferenceThatTheUserHasNotSeen() async throws {
        _ = try await device.offline.delete(try await device.addItem("Cap"))
        try await colleague.addOrder("Ann", of: "Cap")

        #expect(try await device.sync().problem == .engine(.parked(entry: 2, reason: .conflict(.inUse(title: "Cap")))))
        #expect(await device.server.orderLines == ["Ann Cap"])
    }

    @Test func manyNamesInAConditionCostOneSync() async throws {
        for number in 1...20 { try await device.addItem("Item \(number)") }
        try await device.sync()
        func requests(for names: Int) async throws -> Int {
            var query = RecordQuery()
            query.filters = try OrderFields.schema.filters([
                "item=" + (1...names).map { "Item \($0)" }.joined(separator: ",")
            ])
            let before = await device.server.requests
            _ = try await device.orders().page(1, of: query)
            return await device.server.requests - before
        }

        #expect(try await requests(for: 20) == requests(for: 2))
    }

    @Test(arguments: ["category", "tags"])
    func containsTakesNoList(field: String) {
        #expect(throws: AppError.invalid(field, .input(.listAfterContains))) {
            try ItemFields.schema.filters([field + "~books,food"])
        }
    }

    @Test func aSyncReportsEveryKindOfParkedWrite() async throws {
        let cap = try await device.addItem("Cap")
        let hat = try await device.addItem("Hat")
        await device.server.failWrites(holding: "Bad", with: .invalid("name", .refusedByServer("No.")))
        await device.server.failWrites(holding: "Costly", with: .custom(FailureCode("plan_limit")))
        for name in ["Bad", "Costly"] { _ = try await device.offline.add(["name": name, "price": "1"]) }
        _ = try await device.offline.delete(hat)
        _ = try await device.offline.edit(cap.id, shown: cap, ["price": "2"])
        _ = try await colleague.inScript.edit(cap.id, shown: nil, ["price": "3"])
        try await colleague.addOrder("Ann", of: "Hat")

        let report = try await device.sync()
        #expect(report.problem?.summary == "parked(conflict(.changedElsewhere))")
        #expect(
            report.otherProblems.map(\.summary) == [
                #"parked(conflict(.inUse(title: "Hat")))"#, "parked(invalidInput(name))", "parked(custom(plan_limit))",
            ])
    }

    @Test(arguments: [("tags+", ["old", "b", "a"]), ("tags", nil)])
    func onlyTagsThatWereAddedOrRemovedMerge(name: String, merged: [String]?) async throws {
        let cap = try #require(try await device.inScript.add(["name": "Cap", "price": "1", "tags": "old,sale"]).record)
        _ = try await device.offline.edit(cap.id, shown: cap, [name: "a"])
        _ = try await colleague.inScript.edit(cap.id, shown: nil, ["tags+": "b", "tags-": "sale"])

        #expect(try await device.sync().left == (merged == nil ? 1 : 0))
        #expect(await device.server.items.map(\.fields.tags) == [merged ?? ["old", "b"]])
    }
}
