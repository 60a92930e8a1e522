public import EngineDomain

public typealias Project = Record<ProjectFields>

public struct ProjectFields: RecordFields {
    public var name = ""
    public var phone: PhoneNumber?

    public static let fields: [Field<Self>] = [
        Field("name", \.name, .required),
        Field("phone", \.phone),
    ]
    public static let collection = CollectionName("project", plural: "projects")
    public static let schema = Schema(Self.self)

    public init() {}

    /// Rules that span fields or time go here. `old` is nil for a new record.
    public static func check(from old: Self?, to new: Self) -> [FieldError] { [] }
}
