import StrataDomain

/// Keeps the records whose field compares so with a value. Texts compare without case, and tags with it.
public struct Filter: Equatable, Sendable {
    /// Each raw value is the sign that a user types.
    public enum Comparison: String, CaseIterable, Sendable {
        /// For tags and sets of references, it means "has".
        case equal = "="
        case notEqual = "!="
        case less = "<"
        case atMost = "<="
        case greater = ">"
        case atLeast = ">="
        case contains = "~"
    }

    /// One of the collection's fields, or one of a record's own times.
    public let field: FieldInfo
    /// The record's value stands on its left, and `value` on its right.
    public let comparison: Comparison
    /// For a list, one member. For a reference, it may be a name until that has been resolved to an id.
    public var value: FieldValue
    /// For a choice or a reference: more values, of which any will do. With `notEqual`, none may.
    public var alternatives: [FieldValue] = []
    /// Set where `equal` and `notEqual` are about a span, which runs from `value` to just before this.
    public var end: Int?

    /// Whether a server with `Capability.queries` can apply it. It would compare a tag's accents and spaces by bytes.
    public var isSimple: Bool {
        guard comparison == .equal, field.filterName != nil, !field.isSet, alternatives.isEmpty, let text = value.text,
            !text.isEmpty
        else {
            return false
        }
        return field.kind != .tags || text.utf8.allSatisfy { (0x21..<0x80).contains($0) }
    }
}

extension String {
    /// Tags keep their case.
    public func isSameTag(as other: String) -> Bool { evenlySpaced == other.evenlySpaced }
}
