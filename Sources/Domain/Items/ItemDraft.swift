/// The text that the user typed for an item's fields. Nil leaves a field unchanged, and an empty string clears it.
public struct ItemDraft: Equatable, Sendable {
    /// Required for a new item. The name cannot be cleared.
    public var name: String?
    /// Required for a new item, in any format that `Price(typed:)` accepts. The price cannot be cleared.
    public var price: String?
    /// One of `ItemRules.categories`, in upper or lower case. An empty string selects the default category.
    public var category: String?
    /// Spaces and line breaks in the description are kept.
    public var description: String?
    /// The tags, separated by commas.
    public var tags: String?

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

    /// Applies the draft to the fields of an existing item. Pass nil to create the fields of a new item.
    /// - Returns: The resulting fields, and their validation errors.
    public func applied(to old: ItemFields?) -> (fields: ItemFields, errors: [FieldError]) {
        var draft = self
        if old == nil {
            // A new item needs a name and a price. Nil would skip their rules, so use empty strings instead.
            draft.name = name ?? ""
            draft.price = price ?? ""
        }
        let (fields, errors) = draft.parse(over: old)
        return (fields, errors.isEmpty && fields != old ? ItemRules.breaches(from: old, to: fields) : errors)
    }

    /// The errors in the individual values. Use this property to validate an edit before the item has been loaded.
    public var errorsInValues: [FieldError] { parse(over: nil).errors }

    private func parse(over old: ItemFields?) -> (fields: ItemFields, errors: [FieldError]) {
        var fields = old ?? ItemFields()
        var errors: [FieldError] = []
        func parseField<Value>(
            _ field: String, _ typed: String?, by rule: (String) throws(ValidationError) -> Value,
            into value: inout Value
        ) {
            // An unchanged value is not validated, so an item can keep a value that the rules would reject.
            guard let typed, typed != old?.text(of: field) else { return }
            do { value = try rule(typed) } catch { errors.append(FieldError(field, error)) }
        }
        parseField("name", name, by: ItemRules.name, into: &fields.name)
        parseField("price", price, by: ItemRules.price, into: &fields.price)
        parseField("category", category, by: ItemRules.category, into: &fields.category)
        parseField("description", description, by: ItemRules.description, into: &fields.description)
        parseField("tags", tags, by: ItemRules.tags, into: &fields.tags)
        return (fields, errors)
    }
}
