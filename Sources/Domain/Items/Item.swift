/// One thing in the catalogue.
public typealias Item = Record<ItemFields>

public struct ItemFields: RecordFields {
    public var name = ""
    public var price = Price.zero
    public var category = "other"
    public var description = ""
    public var tags: [String] = []

    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required),
        Field("price", \.price, .required),
        Field("category", \.category, .oneOf(["electronics", "clothing", "books", "food", "other"])),
        Field("description", \.description, .longText),
        Field("tags", \.tags),
    ]
    public static let collection = CollectionName("item", plural: "items")
    public static let schema = Schema(Self.self)
    public static let hasPicture = true

    public init() {}
}

extension ListInput {
    /// The items of one category.
    public init(category: String, sort: String? = nil, pageSize: String? = nil, wantsAll: Bool = false) {
        self.init(filters: ["category": category], sort: sort, pageSize: pageSize, wantsAll: wantsAll)
    }
}
