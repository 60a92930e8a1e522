public import Foundation

/// A type that a field can have. A `String` enum that is `CaseIterable` needs only to say that it conforms.
/// Any other type of your own conforms to `CustomFieldType`.
public protocol FieldType: Equatable, Sendable {
    /// The type whose rules it takes. For an optional, that is the type inside.
    associatedtype Unwrapped = Self

    static var kind: FieldKind { get }
    static var isOptional: Bool { get }
    /// Nil for a value of another kind.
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
    /// Nil for a text that is no case's raw value.
    public init?(fieldValue: FieldValue) { self.init(rawValue: fieldValue.text ?? "") }
    /// The raw value, as a text.
    public var fieldValue: FieldValue { .text(rawValue) }
}

/// A type of your own, such as a phone number. It is stored, sent, searched and compared as its `text`.
public protocol CustomFieldType: FieldType {
    /// Reads a text that is not empty: what a user typed, a cell of a file, or a server's value.
    /// - Throws: Why it is refused, such as `breaksRule` with a sentence.
    init(typed text: String) throws(ValidationError)
    /// The one spelling of this value. It must read back as the same value.
    var text: String { get }
}

extension CustomFieldType {
    /// A custom type is held as text.
    public static var kind: FieldKind { .text }
    /// Reads the text with `init(typed:)`. Nil if that refuses it.
    public init?(fieldValue: FieldValue) {
        guard let text = fieldValue.text else { return nil }
        try? self.init(typed: text)
    }
    /// Its `text`.
    public var fieldValue: FieldValue { .text(text) }
}

extension Date: FieldType {
    /// A moment, kept to the microsecond.
    public static var kind: FieldKind { .dateTime }
    /// Its microseconds since 1970. One that does not fit in an `Int` becomes a text.
    public var fieldValue: FieldValue {
        Int(exactly: (timeIntervalSince1970 * 1e6).rounded()).map(FieldValue.number)
            ?? .text("\(timeIntervalSince1970)")
    }

    /// Reads microseconds since 1970. Nil for what is not a number.
    public init?(fieldValue: FieldValue) {
        guard let microseconds = fieldValue.number else { return nil }
        self.init(timeIntervalSince1970: Double(microseconds) / 1e6)
    }
}

/// It has two places, unless its field has the rule `places`.
extension Decimal: FieldType {
    /// A decimal with two places.
    public static var kind: FieldKind { .decimal(places: 2) }
    /// One that is too large or too fine stays a text, which a write then refuses.
    public var fieldValue: FieldValue { kind.value(written: description) ?? .text(description) }
    private var kind: FieldKind { Self.kind }

    /// Reads millionths. Nil for what is not a number.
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

    /// Nil for what is not a text.
    public init?(fieldValue: FieldValue) {
        guard let text = fieldValue.text else { return nil }
        self = text
    }
}

extension Int: FieldType {
    /// A whole number, of up to 15 digits unless its field has the rule `within`.
    public static var kind: FieldKind { .wholeNumber }
    /// The number as it is, with no scale.
    public var fieldValue: FieldValue { .number(self) }

    /// Nil for what is not a number.
    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number
    }
}

extension Bool: FieldType {
    /// Yes or no, held as a number.
    public static var kind: FieldKind { .yesOrNo }
    /// 1 for true, and 0 for false.
    public var fieldValue: FieldValue { .number(self ? 1 : 0) }

    /// Any number but 0 is true. Nil for what is not a number.
    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number != 0
    }
}

extension Price: FieldType {
    /// A price, held in cents.
    public static var kind: FieldKind { .price }
    /// Reads cents. Nil for what is not a number, or is outside a price's range.
    public init?(fieldValue: FieldValue) { self.init(cents: fieldValue.number ?? -1) }
    /// Its cents.
    public var fieldValue: FieldValue { .number(cents) }
}

extension [String]: FieldType {
    /// A list of texts is a field of tags.
    public static var kind: FieldKind { .tags }
    /// The tags as they are, in their order.
    public var fieldValue: FieldValue { .list(self) }

    /// Nil for what is not a list.
    public init?(fieldValue: FieldValue) {
        guard let list = fieldValue.list else { return nil }
        self = list
    }
}

extension Optional: FieldType where Wrapped: FieldType {
    /// An optional field takes the rules of the type inside.
    public typealias Unwrapped = Wrapped.Unwrapped

    /// That of the type inside.
    public static var kind: FieldKind { Wrapped.kind }
    /// True, so the field can be cleared.
    public static var isOptional: Bool { true }
    /// Never fails: a value that the type inside cannot read becomes `none`.
    public init?(fieldValue: FieldValue) { self = Wrapped(fieldValue: fieldValue) }
    /// The value inside, or `empty` for nil.
    public var fieldValue: FieldValue { self?.fieldValue ?? .empty }
}

extension CalendarDate: FieldType {
    /// A day, held as its text.
    public static let kind = FieldKind.date
    /// Nil for what is not the text of a day.
    public init?(fieldValue: FieldValue) { self.init(fieldValue.text ?? "") }
    /// Its `description`, as a text.
    public var fieldValue: FieldValue { .text(description) }
}

/// What lets a `Set` of references be a field. `Reference` is its one type.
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

    /// Reads a list of ids. Nil for any other value.
    public init?(fieldValue: FieldValue) {
        guard let ids = fieldValue.list else { return nil }
        self.init(ids.map(Element.init))
    }
}

/// The id of a record in another collection.
public struct Reference<Target: RecordFields>: ReferenceType {
    /// One reference to the collection of `Target`.
    public static var kind: FieldKind { .reference(to: Target.collection) }
    /// It may be a local id while that record is unsent. Empty if none has been chosen.
    public let id: String

    /// With no id, it is the default of a field that the user must fill in.
    public init(_ id: String = "") { self.id = id }

    /// Nil for what is not a text. Whether the record exists is not checked.
    public init?(fieldValue: FieldValue) {
        guard let id = fieldValue.text else { return nil }
        self.id = id
    }

    /// The id, as a text.
    public var fieldValue: FieldValue { .text(id) }
}
