public import Foundation

/// What a user can edit in one kind of record: a plain struct, and a table of its properties.
///
/// All code that handles records reads that table, and names no field.
public protocol RecordFields: Equatable, Sendable {
    /// A new record, with each field at its default.
    init()

    static var collection: CollectionName { get }
    static var fields: [Field<Self>] { get }
    /// Always `Schema(Self.self)`. A protocol cannot store it, and it is needed for every record.
    static var schema: Schema { get }
    /// Whether the server keeps a picture for each record. The default is no.
    static var hasPicture: Bool { get }

    /// The rules that span fields or time. Every write is checked by them.
    /// - Parameter old: Nil for a new record.
    /// - Returns: Each breach. The default finds none.
    static func check(from old: Self?, to new: Self) -> [FieldError]
}

extension RecordFields {
    /// By default, records have no picture.
    public static var hasPicture: Bool { false }

    /// By default, there are no rules beyond each field's own.
    public static func check(from old: Self?, to new: Self) -> [FieldError] { [] }
}

/// One row of a collection's table: a property, the name that users know it by, and its rules.
public struct Field<Fields>: Sendable {
    let path: any PartialKeyPath<Fields> & Sendable
    let name: String
    let kind: FieldKind
    let isOptional: Bool
    let rules: [Rule]
    let read: @Sendable (Fields) -> FieldValue
    let write: @Sendable (inout Fields, FieldValue) -> Void

    /// `name` is what users type. The field's kind follows from the property's type, and its default from `init()`.
    public init<Value: FieldType>(
        _ name: String, _ path: any WritableKeyPath<Fields, Value> & Sendable, _ rules: FieldRule<Value.Unwrapped>...
    ) {
        self.name = name
        self.path = path
        let custom = (Value.Unwrapped.self as? any CustomFieldType.Type).map { type in
            Rule.custom(type: "\(type)") { text throws(ValidationError) in try type.init(typed: text).fieldValue }
        }
        self.rules = (custom.map { [$0] } ?? []) + rules.map(\.rule)
        kind = Value.kind
        isOptional = Value.isOptional
        read = { $0[keyPath: path].fieldValue }
        write = { fields, value in
            if let typed = Value(fieldValue: value) { fields[keyPath: path] = typed }
        }
    }
}

enum Rule {
    case required, longText, readOnly
    case renamedFrom(String)
    case places(Int)
    /// The reader of a `CustomFieldType`.
    case custom(type: String, @Sendable (String) throws(ValidationError) -> FieldValue)
    case reader(@Sendable (String) throws(ValidationError) -> FieldValue)
    case atMost(Int)
    case within(ClosedRange<Int>)
    case oneOf([String])
}

/// A rule for one field's value. One that does not fit the field's type does not compile.
public struct FieldRule<Value>: Sendable {
    let rule: Rule

    /// A new record must be given a value, and it cannot be cleared.
    public static var required: Self { Self(rule: .required) }
    /// The server sets it. It is never asked for, sent or merged.
    public static var readOnly: Self { Self(rule: .readOnly) }
    /// The name that it had in an earlier build. Stored values and queued writes follow it.
    public static func renamedFrom(_ name: String) -> Self { Self(rule: .renamedFrom(name)) }
}

extension FieldRule where Value: FieldType {
    /// Reads what was typed with a function of your own, in place of the limits of the field's kind.
    public static func read(by reader: @escaping @Sendable (String) throws(ValidationError) -> Value) -> Self {
        Self(rule: .reader { text throws(ValidationError) in try reader(text).fieldValue })
    }
}

extension FieldRule<String> {
    /// It keeps its spaces and line breaks, is left out of tables, and has up to 10,000 characters.
    public static var longText: Self { Self(rule: .longText) }

    /// The most characters, where the default is 200.
    public static func atMost(_ characters: Int) -> Self { Self(rule: .atMost(characters)) }

    /// The texts that a user may enter. Unlike an enum, it lets through any other that the server has.
    public static func oneOf(_ choices: [String]) -> Self { Self(rule: .oneOf(choices)) }
}

extension FieldRule<[String]> {
    /// The most tags, where the default is 20.
    public static func atMost(_ tags: Int) -> Self { Self(rule: .atMost(tags)) }
}

extension FieldRule<Decimal> {
    /// The most decimals, from 0 to 6, where the default is 2.
    public static func places(_ count: Int) -> Self {
        precondition((0...FixedPoint.mostPlaces).contains(count), "A decimal has 0 to 6 places.")
        return Self(rule: .places(count))
    }
}

extension FieldRule<Int> {
    /// The numbers that a user may enter, where the default is any of up to 15 digits.
    public static func within(_ range: ClosedRange<Int>) -> Self { Self(rule: .within(range)) }
}
