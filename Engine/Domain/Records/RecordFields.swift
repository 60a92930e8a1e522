public import Foundation

/// The fields of one kind of record: a plain struct, and the table `fields` that describes its properties.
///
/// The shared code that handles records reads that table, and never names a specific field.
public protocol RecordFields: Equatable, Sendable {
    /// A new record, with each field at its default.
    init()

    static var collection: CollectionName { get }
    static var fields: [Field<Self>] { get }
    /// Always define this as a stored `Schema(Self.self)`. Every record needs the schema, and a protocol extension
    /// cannot store one.
    static var schema: Schema { get }
    /// Whether the server keeps a picture for each record. The default is false.
    static var hasPicture: Bool { get }

    /// Checks the rules that involve several fields, or that compare old and new values. Called for every write.
    /// - Parameter old: Nil for a new record.
    /// - Returns: An error for each broken rule. The default implementation returns no errors.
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
    /// The name and the parsing function of a `CustomFieldType`.
    case custom(type: String, @Sendable (String) throws(ValidationError) -> FieldValue)
    case reader(@Sendable (String) throws(ValidationError) -> FieldValue)
    case atMost(Int)
    case within(ClosedRange<Int>)
    case oneOf([String])
}

/// A rule for one field's value. A rule that does not fit the field's type does not compile.
public struct FieldRule<Value>: Sendable {
    let rule: Rule

    /// A new record must have a value in this field, and an edit cannot clear the field.
    public static var required: Self { Self(rule: .required) }
    /// Only the server sets the field. The value is never requested from the user, sent or merged.
    public static var readOnly: Self { Self(rule: .readOnly) }
    /// The field's name in an earlier build. Stored values and queued writes with that name move to the new name.
    public static func renamedFrom(_ name: String) -> Self { Self(rule: .renamedFrom(name)) }
}

extension FieldRule where Value: FieldType {
    /// Parses the user's input with your own function. The usual limits of the field's kind then do not apply.
    public static func read(by reader: @escaping @Sendable (String) throws(ValidationError) -> Value) -> Self {
        Self(rule: .reader { text throws(ValidationError) in try reader(text).fieldValue })
    }
}

extension FieldRule<String> {
    /// The text keeps its spaces and line breaks, is left out of tables, and can have up to 10,000 characters.
    public static var longText: Self { Self(rule: .longText) }

    /// The maximum number of characters. The default is 200.
    public static func atMost(_ characters: Int) -> Self { Self(rule: .atMost(characters)) }

    /// The texts that a user may enter. Unlike an enum field, this field also accepts any other text from the server.
    public static func oneOf(_ choices: [String]) -> Self { Self(rule: .oneOf(choices)) }
}

extension FieldRule<[String]> {
    /// The maximum number of tags. The default is 20.
    public static func atMost(_ tags: Int) -> Self { Self(rule: .atMost(tags)) }
}

extension FieldRule<Decimal> {
    /// The maximum number of decimal places, from 0 to 6. The default is 2.
    public static func places(_ count: Int) -> Self {
        precondition((0...FixedPoint.mostPlaces).contains(count), "A decimal has 0 to 6 places.")
        return Self(rule: .places(count))
    }
}

extension FieldRule<Int> {
    /// The numbers that a user may enter. The default is any number of up to 15 digits.
    public static func within(_ range: ClosedRange<Int>) -> Self { Self(rule: .within(range)) }
}
