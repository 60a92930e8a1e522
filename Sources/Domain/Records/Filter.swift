/// Keeps the records whose field compares so with a value. Texts compare without case, and a tag exactly.
public struct Filter: Equatable, Sendable {
    public enum Comparison: String, CaseIterable, Sendable {
        /// For tags, it means "has".
        case equal = "="
        case notEqual = "!="
        case less = "<"
        case atMost = "<="
        case greater = ">"
        case atLeast = ">="
        case contains = "~"
    }

    public let field: FieldInfo
    public let comparison: Comparison
    public var value: FieldValue

    /// Whether a server with `Capability.queries` can apply it.
    public var isSimple: Bool { comparison == .equal && field.filterName != nil && value.text?.isEmpty == false }
}
