public import EngineDomain
public import Foundation

public struct TaskFields: RecordFields {
    public var title = ""
    public var project = Reference<ProjectFields>()
    public var labels: Set<Reference<LabelFields>> = []
    public var due: Date?
    public var hours: Decimal?
    public var done = false
    public var finished: Date?

    public static let fields: [Field<Self>] = [
        Field("title", \.title, .required),
        Field("project", \.project, .required),
        Field("labels", \.labels),
        Field("due", \.due),
        Field("hours", \.hours, .places(2)),
        Field("done", \.done),
        Field("finished", \.finished, .readOnly),
    ]
    public static let collection = CollectionName("task", plural: "tasks")
    public static let schema = Schema(Self.self)

    public init() {}

    public static func check(from old: Self?, to new: Self) -> [FieldError] {
        guard let old, old.done, new.done, old.hours != new.hours else { return [] }
        return [FieldError("hours", .breaksRule("A task that is done keeps its hours."))]
    }
}
