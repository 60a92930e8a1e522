public import Foundation

/// A type that a field can have. A `String` enum that is `CaseIterable` only has to declare the conformance. For any
/// other type of your own, conform to `CustomFieldType`.
public protocol FieldType: Equatable, Sendable {
    /// The type that decides which `FieldRule`s the field accepts. For an optional, this is the wrapped type.
    associatedtype Unwrapped = Self

    static var kind: FieldKind { get }
    static var isOptional: Bool { get }
    /// Returns nil if the value is of another kind.
    init?(fieldValue: FieldValue)
    var fieldValue: FieldValue { get }
}

extension FieldType {
    /// False for every type but `Optional`.
    public static var isOptional: Bool { false }
}

extension FieldType where Self: CaseIterable & RawRepresentable<String> {
    /// A choice among the cases' raw values, in their order.
    public static var kind: FieldKind { .choice(allCases.map(\.rawValue)) }
    /// Returns nil if the text is not the raw value of a case.
    public init?(fieldValue: FieldValue) { self.init(rawValue: fieldValue.text ?? "") }
    /// The raw value, as a text.
    public var fieldValue: FieldValue { .text(rawValue) }
}

/// A type of your own, such as a phone number. It is stored, sent, searched and compared as its `text`.
public protocol CustomFieldType: FieldType {
    /// Parses a non-empty text: a user's input, a cell of a file, or a value from the server.
    /// - Throws: The reason why the text is invalid, such as `breaksRule` with a message.
    init(typed text: String) throws(ValidationError)
    /// The canonical text of this value. `init(typed:)` must parse it back to the same value.
    var text: String { get }
}

extension CustomFieldType {
    /// A custom type is stored as text.
    public static var kind: FieldKind { .text }
    /// Parses the text with `init(typed:)`. Returns nil if that initializer throws.
    public init?(fieldValue: FieldValue) {
        guard let text = fieldValue.text else { return nil }
        try? self.init(typed: text)
    }
    /// The value's `text`.
    public var fieldValue: FieldValue { .text(text) }
}

extension Date: FieldType {
    /// A date and time, stored to the microsecond.
    public static var kind: FieldKind { .dateTime }
    /// The number of microseconds since 1970. If that number does not fit in an `Int`, the value is a text instead.
    public var fieldValue: FieldValue {
        Int(exactly: (timeIntervalSince1970 * 1e6).rounded()).map(FieldValue.number)
            ?? .text("\(timeIntervalSince1970)")
    }

    /// Reads microseconds since 1970. Returns nil if the value is not a number.
    public init?(fieldValue: FieldValue) {
        guard let microseconds = fieldValue.number else { return nil }
        self.init(timeIntervalSince1970: Double(microseconds) / 1e6)
    }
}

/// A `Decimal` field has two decimal places, unless the field has the rule `places`.
extension Decimal: FieldType {
    /// A decimal with two places.
    public static var kind: FieldKind { .decimal(places: 2) }
    /// The number of millionths. A decimal that is too large or has too many places becomes a text instead, so that a
    /// write fails validation.
    public var fieldValue: FieldValue { kind.value(written: description) ?? .text(description) }
    private var kind: FieldKind { Self.kind }

    /// Reads a number of millionths. Returns nil if the value is not a number.
    public init?(fieldValue: FieldValue) {
        guard let millionths = fieldValue.number else { return nil }
        self = Decimal(millionths) / 1_000_000
    }
}

extension String: FieldType {
    /// A text, unless its field has the rule `oneOf`.
    public static var kind: FieldKind { .text }
    /// The text as it is, even if it is empty.
    public var fieldValue: FieldValue { .text(self) }

    /// Returns nil if the value is not a text.
    public init?(fieldValue: FieldValue) {
        guard let text = fieldValue.text else { return nil }
        self = text
    }
}

extension Int: FieldType {
    /// A whole number, of up to 15 digits unless its field has the rule `within`.
    public static var kind: FieldKind { .wholeNumber }
    /// The number itself. Unlike a price or a decimal, it is not scaled.
    public var fieldValue: FieldValue { .number(self) }

    /// Returns nil if the value is not a number.
    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number
    }
}

extension Bool: FieldType {
    /// Yes or no, stored as a number.
    public static var kind: FieldKind { .yesOrNo }
    /// 1 for true, and 0 for false.
    public var fieldValue: FieldValue { .number(self ? 1 : 0) }

    /// Any number except 0 is true. Returns nil if the value is not a number.
    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number != 0
    }
}

extension Price: FieldType {
    /// A price, stored in cents.
    public static var kind: FieldKind { .price }
    /// Reads a number of cents. Returns nil if the value is not a number, or is outside the range of a price.
    public init?(fieldValue: FieldValue) { self.init(cents: fieldValue.number ?? -1) }
    /// The price in cents.
    public var fieldValue: FieldValue { .number(cents) }
}

extension [String]: FieldType {
    /// A list of texts is a field of tags.
    public static var kind: FieldKind { .tags }
    /// The tags as they are, in their order.
    public var fieldValue: FieldValue { .list(self) }

    /// Returns nil if the value is not a list.
    public init?(fieldValue: FieldValue) {
        guard let list = fieldValue.list else { return nil }
        self = list
    }
}

extension Optional: FieldType where Wrapped: FieldType {
    /// An optional field accepts the rules of the wrapped type.
    public typealias Unwrapped = Wrapped.Unwrapped

    /// The kind of the wrapped type.
    public static var kind: FieldKind { Wrapped.kind }
    /// True, so the field can be cleared.
    public static var isOptional: Bool { true }
    /// Never fails: a value that the wrapped type cannot read becomes `none`.
    public init?(fieldValue: FieldValue) { self = Wrapped(fieldValue: fieldValue) }
    /// The wrapped value, or `empty` for nil.
    public var fieldValue: FieldValue { self?.fieldValue ?? .empty }
}

extension CalendarDate: FieldType {
    /// A date without a time, stored as text.
    public static let kind = FieldKind.date
    /// Returns nil unless the value is a date such as `2026-03-01`.
    public init?(fieldValue: FieldValue) { self.init(fieldValue.text ?? "") }
    /// The date's `description`, as a text.
    public var fieldValue: FieldValue { .text(description) }
}

/// Lets a `Set` of references be a field. `Reference` is the only conforming type.
public protocol ReferenceType: FieldType, Hashable {
    associatedtype Target: RecordFields

    init(_ id: String)
    var id: String { get }
}

extension Set: FieldType where Element: ReferenceType {
    /// Any number of references, all to one collection.
    public static var kind: FieldKind { .references(to: Element.Target.collection) }
    /// The ids, as a list.
    public var fieldValue: FieldValue { Self.kind.value(list: map(\.id)) }

    /// Reads a list of ids. Returns nil for any other value.
    public init?(fieldValue: FieldValue) {
        guard let ids = fieldValue.list else { return nil }
        self.init(ids.map(Element.init))
    }
}

/// The id of a record in another collection.
public struct Reference<Target: RecordFields>: ReferenceType {
    /// One reference to the collection of `Target`.
    public static var kind: FieldKind { .reference(to: Target.collection) }
    /// The id of the target record. It may be a local id while that record is unsent. Empty if no record is chosen.
    public let id: String

    /// Omit the id to make the default value of a field that the user must fill in.
    public init(_ id: String = "") { self.id = id }

    /// Returns nil if the value is not a text. Does not check that the record exists.
    public init?(fieldValue: FieldValue) {
        guard let id = fieldValue.text else { return nil }
        self.id = id
    }

    /// The id, as a text.
    public var fieldValue: FieldValue { .text(id) }
}
