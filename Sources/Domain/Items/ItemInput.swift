/// Fields as a user typed them. An absent one is left alone, and an empty one is cleared.
public typealias ItemInput = [ItemField: String]

extension Validation {
    /// Applies `input` to `current`, or to a new item when that is nil. A value that is already there is kept as it
    /// is, even if Strata would not accept it as new.
    mutating func item(_ input: ItemInput, over current: ItemFields?) -> ItemFields {
        var fields = current ?? ItemFields(name: "", price: .zero)
        for field in ItemField.allCases {
            guard let text = input[field] ?? (current == nil ? "" : nil), text != current?[field] else { continue }
            switch field {
            case .name:
                fields.name = text.trimmed
                name(fields.name)
            case .price:
                do { fields.price = try Price(typed: text) } catch { require(false, field.field, else: error) }
            case .category:
                fields.category = text.trimmed.isEmpty ? ItemFields.defaultCategory : text.trimmed.lowercased()
                let known = ItemFields.categories
                require(known.contains(fields.category), field.field, else: .notOneOf(known))
            case .description:
                fields.description = text
                limit(text, field.field, to: Limits.description)
            case .tags:
                fields.tags = TagList.tags(in: text)
                require(fields.tags.count <= Limits.tags, field.field, else: .tooMany(maximum: Limits.tags))
                let longest = fields.tags.max { $0.unicodeScalars.count < $1.unicodeScalars.count }
                limit(longest ?? "", field.field, to: Limits.tag)
            }
        }
        return fields
    }
}
