/// An item's fields as they are typed. A nil one is left as it is, and an empty one is cleared.
public struct ItemDraft: Equatable, Sendable {
    /// It cannot be cleared, and a new item needs one.
    public var name: String?
    /// In any form that `Price(typed:)` reads. It cannot be cleared, and a new item needs one.
    public var price: String?
    /// One of `ItemRules.categories`, in any case. Empty means the default.
    public var category: String?
    /// Its spaces and line breaks are kept.
    public var description: String?
    /// With commas between them.
    public var tags: String?

    /// With no arguments, it is a draft that changes nothing.
    public init(
        name: String? = nil, price: String? = nil, category: String? = nil, description: String? = nil,
        tags: String? = nil
    ) {
        self.name = name
        self.price = price
        self.category = category
        self.description = description
        self.tags = tags
    }

    /// Applies the draft to an item's fields or, with nil, makes those of a new item.
    /// - Returns: The fields, and every rule that they break.
    public func applied(to old: ItemFields?) -> (fields: ItemFields, errors: [FieldError]) {
        var draft = self
        if old == nil {
            // A new item cannot do without these, so their rules must see them.
            draft.name = name ?? ""
            draft.price = price ?? ""
        }
        let (fields, errors) = draft.read(over: old)
        return (fields, errors.isEmpty && fields != old ? ItemRules.breaches(from: old, to: fields) : errors)
    }

    /// What is wrong with each typed value by itself, for an edit whose item is not at hand.
    public var errorsInValues: [FieldError] { read(over: nil).errors }

    private func read(over old: ItemFields?) -> (fields: ItemFields, errors: [FieldError]) {
        var fields = old ?? ItemFields()
        var errors: [FieldError] = []
        func read<Value>(
            _ field: String, _ typed: String?, by rule: (String) throws(ValidationError) -> Value,
            into value: inout Value
        ) {
            // A value that the item has already is kept, even if it would not be accepted as a new one.
            guard let typed, typed != old?.text(of: field) else { return }
            do { value = try rule(typed) } catch { errors.append(FieldError(field, error)) }
        }
        read("name", name, by: ItemRules.name, into: &fields.name)
        read("price", price, by: ItemRules.price, into: &fields.price)
        read("category", category, by: ItemRules.category, into: &fields.category)
        read("description", description, by: ItemRules.description, into: &fields.description)
        read("tags", tags, by: ItemRules.tags, into: &fields.tags)
        return (fields, errors)
    }
}
