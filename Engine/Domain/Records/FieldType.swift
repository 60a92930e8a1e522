public import Domain
public import Foundation

/// A value of any kind, as the engine holds it. A price is its cents, a decimal its millionths, a time its microseconds
/// since 1970, yes is 1, and a date or an id is its text.
public enum FieldValue: Hashable, Sendable {
    case text(String)
    case number(Int)
    case list([String])
    /// An optional field that has no value.
    case empty
    /// The server left it out, or the record is older than the field. It shows as the default, and is never sent or compared.
    case unknown

    public var text: String? { if case .text(let text) = self { text } else { nil } }
    public var number: Int? { if case .number(let number) = self { number } else { nil } }
    public var list: [String]? { if case .list(let list) = self { list } else { nil } }

    func isKnownToDiffer(from other: FieldValue) -> Bool { self != other && self != .unknown && other != .unknown }
}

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
    public static var isOptional: Bool { false }
}

extension FieldType where Self: CaseIterable & RawRepresentable<String> {
    public static var kind: FieldKind { .choice(allCases.map(\.rawValue)) }
    public init?(fieldValue: FieldValue) { self.init(rawValue: fieldValue.text ?? "") }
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
    public static var kind: FieldKind { .text }
    public init?(fieldValue: FieldValue) { try? self.init(typed: fieldValue.text ?? "") }
    public var fieldValue: FieldValue { .text(text) }
}

extension Date: FieldType {
    public static var kind: FieldKind { .dateTime }
    public var fieldValue: FieldValue {
        Int(exactly: (timeIntervalSince1970 * 1e6).rounded()).map(FieldValue.number)
            ?? .text("\(timeIntervalSince1970)")
    }

    public init?(fieldValue: FieldValue) {
        guard let microseconds = fieldValue.number else { return nil }
        self.init(timeIntervalSince1970: Double(microseconds) / 1e6)
    }
}

/// It has two places, unless its field has the rule `places`.
extension Decimal: FieldType {
    public static var kind: FieldKind { .decimal(places: 2) }
    /// One that is too large or too fine stays a text, which a write then refuses.
    public var fieldValue: FieldValue { kind.value(written: description) ?? .text(description) }
    private var kind: FieldKind { Self.kind }

    public init?(fieldValue: FieldValue) {
        guard let millionths = fieldValue.number else { return nil }
        self = Decimal(millionths) / 1_000_000
    }
}

extension String: FieldType {
    public static var kind: FieldKind { .text }
    public var fieldValue: FieldValue { .text(self) }

    public init?(fieldValue: FieldValue) {
        guard let text = fieldValue.text else { return nil }
        self = text
    }
}

extension Int: FieldType {
    public static var kind: FieldKind { .wholeNumber }
    public var fieldValue: FieldValue { .number(self) }

    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number
    }
}

extension Bool: FieldType {
    public static var kind: FieldKind { .yesOrNo }
    public var fieldValue: FieldValue { .number(self ? 1 : 0) }

    public init?(fieldValue: FieldValue) {
        guard let number = fieldValue.number else { return nil }
        self = number != 0
    }
}

extension Price: FieldType {
    public static var kind: FieldKind { .price }
    public init?(fieldValue: FieldValue) { self.init(cents: fieldValue.number ?? -1) }
    public var fieldValue: FieldValue { .number(cents) }
}

extension [String]: FieldType {
    public static var kind: FieldKind { .tags }
    public var fieldValue: FieldValue { .list(self) }

    public init?(fieldValue: FieldValue) {
        guard let list = fieldValue.list else { return nil }
        self = list
    }
}

extension Optional: FieldType where Wrapped: FieldType {
    public typealias Unwrapped = Wrapped.Unwrapped

    public static var kind: FieldKind { Wrapped.kind }
    public static var isOptional: Bool { true }
    public init?(fieldValue: FieldValue) { self = Wrapped(fieldValue: fieldValue) }
    public var fieldValue: FieldValue { self?.fieldValue ?? .empty }
}

/// A day, with no time or zone.
public struct CalendarDate: FieldType, Hashable, Comparable, CustomStringConvertible {
    public static let kind = FieldKind.date
    public static let first = CalendarDate(checked: "1970-01-01")
    /// As in 2026-03-01, which sorts as text.
    public let description: String

    public init?(_ text: String) {
        guard text.utf8.count == 10, Timestamp(rfc3339: text + "T00:00:00Z") != nil else { return nil }
        description = text
    }

    private init(checked text: String) { description = text }

    public static func < (left: Self, right: Self) -> Bool { left.description < right.description }

    public init?(fieldValue: FieldValue) { self.init(fieldValue.text ?? "") }
    public var fieldValue: FieldValue { .text(description) }
}

/// What lets a `Set` of references be a field. `Reference` is its one type.
public protocol ReferenceType: FieldType, Hashable {
    associatedtype Target: RecordFields

    init(_ id: String)
    var id: String { get }
}

extension Set: FieldType where Element: ReferenceType {
    public static var kind: FieldKind { .references(to: Element.Target.collection) }
    public var fieldValue: FieldValue { Self.kind.value(list: map(\.id)) }

    public init?(fieldValue: FieldValue) {
        guard let ids = fieldValue.list else { return nil }
        self.init(ids.map(Element.init))
    }
}

/// The id of a record in another collection.
public struct Reference<Target: RecordFields>: ReferenceType {
    public static var kind: FieldKind { .reference(to: Target.collection) }
    public let id: String

    /// With no id, it is the default of a field that the user must fill in.
    public init(_ id: String = "") { self.id = id }

    public init?(fieldValue: FieldValue) {
        guard let id = fieldValue.text else { return nil }
        self.id = id
    }

    public var fieldValue: FieldValue { .text(id) }
}
