public import EngineDomain

/// An item as the engine stores it.
public typealias ItemRecord = Record<ItemFields>

/// Describes items to the engine. The validation rules are the app's `ItemRules`.
extension ItemFields: RecordFields {
    /// Each field is parsed by its rule in `ItemRules`. The name and the price are required.
    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required, .read(by: ItemRules.name)),
        Field("price", \.price, .required, .read(by: ItemRules.price)),
        Field("category", \.category, .oneOf(ItemRules.categories), .read(by: ItemRules.category)),
        Field("description", \.description, .longText, .read(by: ItemRules.description)),
        Field("tags", \.tags, .read(by: ItemRules.tags)),
    ]
    /// "item" and "items".
    public static let collection = CollectionName("item", plural: "items")
    /// Made once, from `fields`.
    public static let schema = Schema(Self.self)
    /// The server keeps a picture for each item.
    public static let hasPicture = true

    /// Returns the errors that `ItemRules` finds in the change. `old` is nil for a new item.
    public static func check(from old: Self?, to new: Self) -> [FieldError] { ItemRules.breaches(from: old, to: new) }
}
