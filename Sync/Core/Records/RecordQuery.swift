/// Which records a list holds, and in what order.
public struct RecordQuery: Equatable, Sendable {
    /// The most records in one page.
    public static let largestPage = 1_000

    /// One key of an order. A reference sorts by its record's title, and an empty value comes first.
    public struct Sort: Equatable, Sendable {
        /// A field of the collection, or one of a record's own times.
        public let field: FieldInfo
        /// Whether the largest value comes first.
        public let isDescending: Bool

        /// The default order is ascending.
        public init(_ field: FieldInfo, isDescending: Bool = false) {
            self.field = field
            self.isDescending = isDescending
        }
    }

    /// A literal text to find in any searched field, ignoring case.
    public var text: String?
    /// A record must pass all of these filters.
    public var filters: [Filter] = []
    /// Each later key orders the records that are equal in the earlier keys.
    public var sorts = [Sort(.createdAt)]
    /// Nil asks for every record at once.
    public var pageSize: Int?
    /// Set when a server's rows are useful only if they come in the order of `sorts`.
    package var needsServersOrder = false

    /// With no arguments, the query asks for every record, oldest first, in pages of 20.
    public init(text: String? = nil, pageSize: Int? = 20) {
        self.text = text
        self.pageSize = pageSize
    }
}

/// Keeps the records whose field compares in a given way with a value. Searched texts are compared without regard to
/// case. The members of a list are compared case-sensitively.
public struct Filter: Equatable, Sendable {
    /// Each raw value is the usual sign for the comparison.
    public enum Comparison: String, CaseIterable, Sendable {
        /// For a list, this means "has the member".
        case equal = "="
        case notEqual = "!="
        case less = "<"
        case atMost = "<="
        case greater = ">"
        case atLeast = ">="
        case contains = "~"
    }

    /// A field of the collection, or one of a record's own times.
    public let field: FieldInfo
    /// The record's value is on the left of the comparison, and `value` is on the right.
    public let comparison: Comparison
    /// For a list, this is one member.
    public var value: FieldValue
    /// More values, of which the field may have any. With `notEqual`, the field must have none of them.
    public var alternatives: [FieldValue] = []
    /// If set, `equal` and `notEqual` test whether a number is in the range from `value` to just before this one.
    public var end: Int?

    package init(
        field: FieldInfo, comparison: Comparison, value: FieldValue, alternatives: [FieldValue] = [], end: Int? = nil
    ) {
        self.field = field
        self.comparison = comparison
        self.value = value
        self.alternatives = alternatives
        self.end = end
    }
}

extension String {
    /// Tags are compared with case, but any run of spaces counts as one space.
    public func isSameTag(as other: String) -> Bool { evenlySpaced == other.evenlySpaced }
}
