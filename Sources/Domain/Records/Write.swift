/// One change that the user made, with the item as they saw it when they made it.
public enum Write: Equatable, Sendable {
    /// The item has a local id and version 0.
    case create(Item)
    case edit(Item, to: ItemFields)
    case delete(Item)

    static func creating(_ fields: ItemFields) -> Write {
        let now = Timestamp.now
        return .create(Item(id: .local(), fields: fields, version: 0, createdAt: now, updatedAt: now))
    }

    public var base: Item {
        switch self {
        case .create(let item), .edit(let item, _), .delete(let item): item
        }
    }

    public var itemID: ItemID { base.id }

    /// The values that the user wants; nil for a delete.
    public var mine: ItemFields? {
        switch self {
        case .create(let item): item.fields
        case .edit(_, let fields): fields
        case .delete: nil
        }
    }

    public var isCreate: Bool { if case .create = self { true } else { false } }

    public var writtenFields: [ItemField] {
        isCreate ? ItemField.allCases : mine?.fields(differingFrom: base.fields) ?? []
    }

    func readdressed(to id: ItemID) -> Write {
        var base = base
        base.id = id
        switch self {
        case .create: return .create(base)
        case .edit(_, let fields): return .edit(base, to: fields)
        case .delete: return .delete(base)
        }
    }

    /// This write, once the `earlier` one that it was made on top of has been saved as `saved`. A server may tidy
    /// what it is sent; adopting its spelling keeps the user from being in conflict with themselves.
    func following(_ earlier: Write, savedAs saved: Item) -> Write {
        let tidied = earlier.writtenFields.filter { self.base.fields[$0] == earlier.mine?[$0] }
        var base = base
        base.id = saved.id
        base.fields = base.fields.taking(tidied, from: saved.fields)
        guard let mine else { return .delete(base) }
        return .edit(base, to: base.fields.taking(writtenFields, from: mine))
    }
}
