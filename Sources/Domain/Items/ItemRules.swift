/// What an item may hold. Each function reads one field as a user typed it, or throws why it cannot be accepted.
public enum ItemRules {
    /// Those that a user may choose. An item from the server may have another.
    public static let categories = ["electronics", "clothing", "books", "food", "other"]

    /// Trimmed, and then from 1 to 200 code points.
    public static func name(_ typed: String) throws(ValidationError) -> String {
        guard !typed.trimmed.isEmpty else { throw .required }
        return try limited(typed.trimmed, to: 200)
    }

    /// In any form that `Price(typed:)` reads. It is never rounded.
    public static func price(_ typed: String) throws(ValidationError) -> Price { try Price(typed: typed) }

    /// An empty text means the default.
    public static func category(_ typed: String) throws(ValidationError) -> String {
        let category = typed.trimmed.isEmpty ? ItemFields().category : typed.trimmed.lowercased()
        guard categories.contains(category) else { throw .notOneOf(categories) }
        return category
    }

    /// It keeps its spaces and line breaks.
    public static func description(_ typed: String) throws(ValidationError) -> String { try limited(typed, to: 10_000) }

    /// Split as `TagList` does: at most 20, each of at most 50 code points.
    public static func tags(_ typed: String) throws(ValidationError) -> [String] {
        let tags = TagList.tags(in: typed)
        guard tags.count <= 20 else { throw .tooMany(maximum: 20) }
        for tag in tags { _ = try limited(tag, to: 50) }
        return tags
    }

    /// The place for a rule that spans fields, or depends on what the item was. Items have none.
    /// - Parameter old: Nil for a new item.
    /// - Returns: Each breach, such as `FieldError("price", .breaksRule("A book costs at most 500."))`.
    public static func breaches(from old: ItemFields?, to new: ItemFields) -> [FieldError] { [] }

    /// Lengths count Unicode code points, as servers do.
    private static func limited(_ text: String, to maximum: Int) throws(ValidationError) -> String {
        guard text.unicodeScalars.count <= maximum else { throw .tooLong(maximum: maximum) }
        return text
    }
}
