public import EngineDomain

/// A customer's order of one item.
public typealias Order = Record<OrderFields>

/// The stage of an order. It moves only forward, one step at a time.
public enum OrderStatus: String, CaseIterable, FieldType {
    case open, paid, shipped
}

/// The fields of an order that a user can set.
public struct OrderFields: RecordFields {
    /// Who ordered it, as free text. It is required.
    public var customer = ""
    /// What was ordered. It is required, and cannot change once the order has shipped.
    public var item = Reference<ItemFields>()
    /// From 1 to 10,000. It cannot change once the order has shipped.
    public var quantity = 1
    /// The order's stage. `check` defines which changes are allowed.
    public var status = OrderStatus.open
    /// Long text, which a table's rows leave out.
    public var note = ""

    /// The rules for each single field. The rules for a change are in `check`.
    public static let fields: [Field<Self>] = [
        Field("customer", \.customer, .required),
        Field("item", \.item, .required),
        Field("quantity", \.quantity, .within(1...10_000)),
        Field("status", \.status),
        Field("note", \.note, .longText),
    ]
    /// "order" and "orders".
    public static let collection = CollectionName("order", plural: "orders")
    /// Made once, from `fields`.
    public static let schema = Schema(Self.self)

    /// An open order with a quantity of 1. It is not valid until it has a customer and an item.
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
