public import EngineDomain
public import StrataDomain
import StrataFakes
public import StrataShopDomain

extension ItemRecord {
    /// An item for a test. `moment` is the time of its creation and last change, in microseconds.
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
    /// The only field that is required.
    public var name = ""
    /// A reference that may be left empty.
    public var item: Reference<ItemFields>?
    /// From 0 to 100.
    public var count = 1
    /// The field's name in the schema is "active".
    public var isActive = true
    /// A date that may be left empty.
    public var day: CalendarDate?

    /// A text, a reference, a whole number, a flag and a date.
    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required),
        Field("item", \.item),
        Field("count", \.count, .within(0...100)),
        Field("active", \.isActive),
        Field("day", \.day),
    ]
    /// "specimen" and "specimens".
    public static let collection = CollectionName("specimen", plural: "specimens")
    /// Made once, from `fields`.
    public static let schema = Schema(Self.self)

    /// A specimen with the defaults. It is not valid until it has a name.
    public init() {}
}
