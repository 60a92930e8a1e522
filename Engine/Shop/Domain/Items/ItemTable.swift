public import EngineDomain

/// An item as the engine holds it.
public typealias ItemRecord = Record<ItemFields>

/// The table from which the engine serves items. The rules are the app's.
extension ItemFields: RecordFields {
    /// Each is read by its rule in `ItemRules`. The name and the price are required.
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

    /// What `ItemRules` has against the change. `old` is nil for a new item.
    public static func check(from old: Self?, to new: Self) -> [FieldError] { ItemRules.breaches(from: old, to: new) }
}
