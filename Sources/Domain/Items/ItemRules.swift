/// The validation rules for an item. Each field has a function that parses the text that the user typed, and throws a
/// `ValidationError` if the text is invalid.
public enum ItemRules {
    /// The categories that a user can choose. An item from the server may have a different category.
    public static let categories = ["electronics", "clothing", "books", "food", "other"]

    /// The name is trimmed, and must then have 1 to 200 Unicode code points.
    public static func name(_ typed: String) throws(ValidationError) -> String {
        guard !typed.trimmed.isEmpty else { throw .required }
        return try limited(typed.trimmed, to: 200)
    }

    /// Accepts any format that `Price(typed:)` accepts. The price is never rounded.
    public static func price(_ typed: String) throws(ValidationError) -> Price { try Price(typed: typed) }

    /// An empty text selects the default category.
    public static func category(_ typed: String) throws(ValidationError) -> String {
        let category = typed.trimmed.isEmpty ? ItemFields().category : typed.trimmed.lowercased()
        guard categories.contains(category) else { throw .notOneOf(categories) }
        return category
    }

    /// The description is not trimmed, so it keeps its spaces and line breaks.
    public static func description(_ typed: String) throws(ValidationError) -> String { try limited(typed, to: 10_000) }

    /// `TagList` splits the text. An item can have at most 20 tags, each with at most 50 Unicode code points.
    public static func tags(_ typed: String) throws(ValidationError) -> [String] {
        let tags = TagList.tags(in: typed)
        guard tags.count <= 20 else { throw .tooMany(maximum: 20) }
        for tag in tags { _ = try limited(tag, to: 50) }
        return tags
    }

    /// Add a rule here if it involves several fields, or depends on the item's old values. Items have no such rule yet.
    /// - Parameter old: Nil for a new item.
    /// - Returns: One error for each broken rule, such as
    ///   `FieldError("price", .breaksRule("A book costs at most 500."))`.
    public static func breaches(from old: ItemFields?, to new: ItemFields) -> [FieldError] { [] }

    /// Lengths are counted in Unicode code points, as servers count them.
    private static func limited(_ text: String, to maximum: Int) throws(ValidationError) -> String {
        guard text.unicodeScalars.count <= maximum else { throw .tooLong(maximum: maximum) }
        return text
    }
}
