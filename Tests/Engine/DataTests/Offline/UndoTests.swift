import EngineDomain
import Testing

@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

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
        #expect(device.store.entries.count == 0)
    }

    /// Ctrl-C comes while the job's one batch is on its way, so that each of its writes is unknown.
    private func interrupt(_ request: BulkRequest, afterSaving: Bool) async throws {
        let plan = try await device.bulk().plan(request)
        await device.server.plan(
            afterSaving ? .interrupt(afterSaving: true) : .loseRequest, .interrupt(afterSaving: false))
        _ = try await interruptibly { try await device.bulk().run(plan) }
        await device.server.plan()
        try #require(device.store.entries.map(\.state) == [.unknown, .unknown])
    }

    private func interruptShipping(afterSaving: Bool) async throws {
        try await device.addItem("Cap")
        for name in ["Ann", "Bob"] { try await device.addOrder(name, of: "Cap", ["status": "paid"]) }
        let ship = Adjustment(set: ["status": "shipped", "note": "Gone"])
        try await interrupt(
            BulkRequest(OrderFields.collection, .matching([]), adjustment: ship), afterSaving: afterSaving)
    }

    private var orderStates: [String] {
        get async {
            await device.server.records(in: OrderFields.collection).map(Order.init).map {
                "\($0.fields.status)\($0.fields.note)"
            }
        }
    }

    @Test func undoNeverShipsTheOrdersThatItIsAskedToTakeBack() async throws {
        try await interruptShipping(afterSaving: false)

        #expect(try await device.undoLastCommand().givenUp.count == 2)
        #expect(try await device.sync().sent == 0)
        #expect(await orderStates == ["paid", "paid"])
    }

    @Test func undoReversesWhatItCanOfAShippingThatDidArrive() async throws {
        try await interruptShipping(afterSaving: true)

        #expect(try await device.undoLastCommand().leftAlone.map(\.fields) == [["status"], ["status"]])
        #expect(await orderStates == ["shipped", "shipped"])
    }

    @Test(arguments: [false, true])
    func undoNeverSendsAnUnknownDeleteAgain(hasArrived: Bool) async throws {
        let ids = [try await device.addItem("Cap").id, try await device.addItem("Hat").id]
        try await interrupt(BulkRequest(ItemFields.collection, .ids(ids), adjustment: nil), afterSaving: hasArrived)
        try await device.undoLastCommand()

        #expect(await device.server.prices == ["Cap 1.00", "Hat 1.00"])
        #expect(await (device.server.items.map(\.id) == ids) == !hasArrived)
        #expect(device.store.entries.count == 0)
    }

    @Test func offlineUndoDiscardsWhatWasNeverSentAndKeepsTheRestForAnotherUndo() async throws {
        try await interruptShipping(afterSaving: false)
        try device.store.update(try #require(device.store.entries.last).with(.queued))
        let unknown = try #require(device.store.entries.first).number

        await #expect(throws: AppError.outcomeUnknown(cause: nil, entry: unknown)) {
            try await device.undoLastCommand(.always)
        }
        #expect(try await device.syncInBackground().left == 1)
        #expect(try await device.undoLastCommand().givenUp.count == 1)
        #expect(await orderStates == ["paid", "paid"])
    }

    @Test func aDeletedRecordComesBackWithoutAnOptionalReferenceThatIsGone() async throws {
        let device = FakeDevice(schemas: [ItemFields.schema, SpecimenFields.schema])
        let specimens = device.useCase(SpecimenFields.self, .never)
        let cap = try await device.addItem("Cap")
        _ = try await specimens.delete(try #require(try await specimens.add(["name": "Moss", "item": "Cap"]).record))
        await device.server.put(.delete(id: cap.id))

        #expect(try await device.undoLastCommand().losses.map(\.part) == [.reference(field: "item", to: "Cap")])
        #expect(await device.server.records(in: SpecimenFields.collection).map(\.title) == ["Moss"])
    }

    @Test func aDeletedRecordWhoseRequiredReferenceIsGoneIsAFailure() async throws {
        let cap = try await device.addItem("Cap")
        _ = try await device.orders().delete(try await device.addOrder("Ann", of: "Cap"))
        await device.server.put(.delete(id: cap.id))

        let error = await #expect(throws: AppError.self) { try await device.undo().plan() }
        #expect(error?.summary == "invalidInput(item)")
    }

    @Test func undoNamesTheLinksAndTheReadOnlyValuesThatADeleteHasCost() async throws {
        struct Stamped: RecordFields {
            var name = "", stamp = 0
            static let fields: [Field<Self>] = [Field("name", \.name), Field("stamp", \.stamp, .readOnly)]
            static let collection = ItemFields.collection
            static let schema = Schema(Self.self)
        }
        let server = FakeServer(quirks: [.deletesRecordsInUse])
        let device = FakeDevice(server: server, schemas: [Stamped.schema, OrderFields.schema])
        let cap = Record.sample("cap", Stamped(name: "Cap", stamp: 7))
        await server.put(.upsert(cap.erased))
        try await device.addOrder("Ann", of: "Cap")
        _ = try await device.useCase(Stamped.self, .never).delete(cap)

        #expect(
            try await device.undoLastCommand().losses.map(\.part) == [
                .readOnlyValue(field: "stamp"), .referrers(OrderFields.collection, count: 1),
            ])
    }

    @Test func undoDoesNotGiveUpAWriteThatMayHaveChangedItsRecord() async throws {
        try await device.addItem("Cap")
        for name in ["Ann", "Bob"] { try await device.addOrder(name, of: "Cap", ["status": "paid"]) }
        let ship = Adjustment(["status": "shipped", "quantity+": "2"])
        try await interrupt(BulkRequest(OrderFields.collection, .matching([]), adjustment: ship), afterSaving: true)

        await #expect(throws: AppError.outcomeUnknown(cause: nil, entry: 4)) { try await device.undoLastCommand() }
        #expect(device.store.entries.count == 2)
    }

    @Test func aJobThatIsNoLongerTheLastCommandIsNotSaidToBeUndoable() async throws {
        try await interruptShipping(afterSaving: false)
        try device.store.logCommand(.irreversible("image upload"))
        await #expect(throws: AppError.engine(.unfinishedCommand(left: 2, canUndo: false))) {
            try await device.addItem("Hat")
        }
    }

    @Test func discardingTheRestOfAJobTogetherWithAnOlderEntryLeavesTheJobUndoable() async throws {
        for name in ["Old", "A", "B"] { _ = try await device.offline.add(["name": name, "price": "1"]) }
        try device.store.logCommand(.writes(2...3))
        try device.store.hold(2...3)

        _ = try await device.outbox.discard([1, 2, 3])
        #expect(device.store.lastCommand() == .writes(2...3))
    }
}
