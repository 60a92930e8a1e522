/// The value of one field. The owner of the schema decides what it means: for example, a number can be a price in cents.
public enum FieldValue: Hashable, Sendable {
    case text(String)
    case number(Int)
    case list([String])
    /// An optional field that has no value.
    case empty
    /// The server did not send the value, or the record was stored before the field existed. An unknown value is never
    /// sent or compared.
    case unknown

    /// The text, or nil for any other case.
    public var text: String? { if case .text(let text) = self { text } else { nil } }
    /// The number, or nil for any other case.
    public var number: Int? { if case .number(let number) = self { number } else { nil } }
    /// The list, or nil for any other case.
    public var list: [String]? { if case .list(let list) = self { list } else { nil } }

    /// The ids in a reference, or in a set of references.
    package var ids: [String] { list ?? text.flatMap { $0.isEmpty ? nil : [$0] } ?? [] }

    /// Converts each id in a reference, or in a set of references.
    package func mappingIDs(_ transform: (String) throws -> String) rethrows -> FieldValue {
        switch self {
        case .text(let id): .text(try transform(id))
        case .list(let ids): .list(Set(try ids.map(transform)).sorted())
        case .number, .empty, .unknown: self
        }
    }

    package func isKnownToDiffer(from other: FieldValue) -> Bool {
        self != other && self != .unknown && other != .unknown
    }
}
