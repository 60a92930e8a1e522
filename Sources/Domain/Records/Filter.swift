/// Keeps the records whose field compares so with a value. Texts compare without case, and a tag exactly.
public struct Filter: Equatable, Sendable {
    /// The longer signs come first, so that `<=` is not read as `<`.
    public enum Comparison: String, CaseIterable, Sendable {
        // feature: Offline {
        case notEqual = "!="
        case atMost = "<="
        case atLeast = ">="
        case less = "<"
        case greater = ">"
        case contains = "~"
        // }
        /// For tags, it means "has".
        case equal = "="
    }

    public let field: FieldInfo
    public let comparison: Comparison
    public var value: FieldValue

    /// Whether a server with `Capability.queries` can apply it. The stored copy applies any.
    public var isSimple: Bool { comparison == .equal && field.filterName != nil && value.text?.isEmpty == false }
}
