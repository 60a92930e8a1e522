public import Domain
public import EngineDomain

/// A customer's order of one item.
public typealias Order = Record<OrderFields>

public enum OrderStatus: String, CaseIterable, FieldType {
    case open, paid, shipped
}

public struct OrderFields: RecordFields {
    public var customer = ""
    public var item = Reference<ItemFields>()
    public var quantity = 1
    public var status = OrderStatus.open
    public var note = ""

    public static let fields: [Field<Self>] = [
        Field("customer", \.customer, .required),
        Field("item", \.item, .required),
        Field("quantity", \.quantity, .within(1...10_000)),
        Field("status", \.status),
        Field("note", \.note, .longText),
    ]
    public static let collection = CollectionName("order", plural: "orders")
    public static let schema = Schema(Self.self)

    public init() {}

    /// A status only moves forward, only a paid order ships, and a shipped one keeps its item and quantity.
    /// A new order may have any status, so that past orders can be imported.
    public static func check(from old: Self?, to new: Self) -> [FieldError] {
        guard let old else { return [] }
        return Validation { form in
            let step = [old.status, new.status]
            let isAllowed = old.status == new.status || step == [.open, .paid] || step == [.paid, .shipped]
            form.require(isAllowed, "status", else: .cannotChange(from: old.status.rawValue, to: new.status.rawValue))
            guard old.status == .shipped else { return }
            form.require(new.item == old.item, "item", else: .lockedWhile(field: "status", is: "shipped"))
            form.require(new.quantity == old.quantity, "quantity", else: .lockedWhile(field: "status", is: "shipped"))
        }.errors
    }
}
