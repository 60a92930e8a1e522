public import EngineDomain

public typealias Label = Record<LabelFields>

public struct LabelFields: RecordFields {
    public var name = ""

    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required)
    ]
    public static let collection = CollectionName("label", plural: "labels")
    public static let schema = Schema(Self.self)

    public init() {}

    /// Rules that span fields or time go here. `old` is nil for a new record.
    public static func check(from old: Self?, to new: Self) -> [FieldError] { [] }
}
