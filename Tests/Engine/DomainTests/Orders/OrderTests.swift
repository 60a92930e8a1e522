import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct OrderTests {
    private func order(_ status: OrderStatus) -> Order {
        var fields = OrderFields()
        fields.customer = "Corner Shop"
        fields.item = Reference("1")
        fields.status = status
        return .sample("o", fields)
    }

    private func orders(_ status: OrderStatus) -> DefaultRecordUseCase<OrderFields> {
        DefaultRecordUseCase(repository: FakeRecordRepository([order(status)]))
    }

    @Test func onlyAPaidOrderShips() async throws {
        await #expect(throws: AppError.invalid("status", .cannotChange(from: "open", to: "shipped"))) {
            try await DefaultShipOrderUseCase(orders: orders(.open)).ship("o", shown: nil)
        }
        #expect(
            try await DefaultShipOrderUseCase(orders: orders(.paid)).ship("o", shown: order(.open)).record?.fields
                .status == .shipped)
    }

    @Test(arguments: [["status": "paid"], ["quantity": "2"], ["item": "2"]])
    func aShippedOrderKeepsItsStatusItemAndQuantity(input: RecordInput) async {
        let error = await #expect(throws: AppError.self) { try await orders(.shipped).edit("o", shown: nil, input) }
        #expect(error?.summary == "invalidInput(\(input.keys.joined()))")
    }

    @Test func aQuantityCannotBeClearedToItsDefault() async {
        await #expect(throws: AppError.invalid("quantity", .required)) {
            try await orders(.open).edit("o", shown: order(.open), ["quantity": ""])
        }
    }

    @Test func aConflictThatARuleCausesNamesThatRule() {
        let paid = order(.paid)
        let edit = Write.edit(paid.erased, to: paid.changed { $0.quantity = 5 }.erased.fields)
        guard
            case .conflict(.changedElsewhere(_, let clashes)) = edit.conflict(
                with: paid.changed { $0.status = .shipped }.erased)
        else {
            Issue.record("It is another error.")
            return
        }
        #expect(clashes.map(\.field) == ["quantity", "status"])
        #expect(clashes.map(\.facts.brokenRule) == [.lockedWhile(field: "status", is: "shipped"), nil])
    }

    @Test func aShippingNeverLocksAQuantityThatItsUserHasNotSeen() {
        let paid = order(.paid)
        let shipping = Write.edit(paid.erased, to: paid.changed { $0.status = .shipped }.erased.fields)
        #expect(Merge(shipping, theirs: paid.changed { $0.quantity = 50 }.erased) == .conflict)
        let note = Write.edit(order(.open).erased, to: order(.open).changed { $0.note = "Ring" }.erased.fields)
        #expect(Merge(note, theirs: order(.open).changed { $0.status = .shipped }.erased) != .conflict)
    }

    @Test func aChangeOfQuantityThatMeetsAShippingIsAConflict() {
        let paid = order(.paid)
        let shipped = paid.changed { $0.status = .shipped }.erased
        #expect(
            Merge(.edit(paid.erased, to: paid.changed { $0.quantity = 5 }.erased.fields), theirs: shipped) == .conflict)
        #expect(
            Merge(.edit(paid.erased, to: paid.changed { $0.note = "Ring twice" }.erased.fields), theirs: shipped)
                != .conflict)
    }
}
