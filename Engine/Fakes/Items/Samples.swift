public import Domain
public import EngineDomain
import Fakes
public import ShopDomain

extension ItemRecord {
    public static func sample(
        _ id: String = "1", name: String = "Lamp", cents: Int = 1_000, category: String = "other",
        description: String = "",
        tags: [String] = [], version: Int = 1, at moment: Int = 0
    ) -> ItemRecord {
        sample(
            id, ItemFields.sample(name: name, cents: cents, category: category, description: description, tags: tags),
            version: version, at: moment)
    }
}

/// A collection for tests of the engine. It has the kinds of field that items lack, and may refer to an item.
public struct SpecimenFields: RecordFields {
    public var name = ""
    public var item: Reference<ItemFields>?
    public var count = 1
    public var isActive = true
    public var day: CalendarDate?

    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required),
        Field("item", \.item),
        Field("count", \.count, .within(0...100)),
        Field("active", \.isActive),
        Field("day", \.day),
    ]
    public static let collection = CollectionName("specimen", plural: "specimens")
    public static let schema = Schema(Self.self)

    public init() {}
}
