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
    public static var hasPicture: Bool { false }

    public static func check(from old: Self?, to new: Self) -> [FieldError] { [] }
}

/// What one record and many are called, in lower case: "item" and "items".
public struct CollectionName: Hashable, Sendable {
    public let singular: String
    public let plural: String

    public init(_ singular: String, plural: String) {
        self.singular = singular
        self.plural = plural
    }
}

/// One row of a collection's table: a property, the name that users know it by, and its rules.
public struct Field<Fields>: Sendable {
    let name: String
    let kind: FieldKind
    let isOptional: Bool
    let rules: [FieldRule]
    let read: @Sendable (Fields) -> FieldValue
    let write: @Sendable (inout Fields, FieldValue) -> Void

    public init<Value: FieldType>(
        _ name: String, _ path: any WritableKeyPath<Fields, Value> & Sendable, _ rules: FieldRule...
    ) {
        self.name = name
        self.rules = rules
        kind = Value.kind
        isOptional = Value.isOptional
        read = { $0[keyPath: path].fieldValue }
        write = { fields, value in
            if let typed = Value(fieldValue: value) { fields[keyPath: path] = typed }
        }
    }
}

/// A rule for one field's value.
public enum FieldRule: Equatable, Sendable {
    case required
    /// The most characters in a text, where the default is 200, or the most tags, where it is 20.
    case atMost(Int)
    case within(ClosedRange<Int>)
    /// The texts that a user may enter. Unlike an enum, it lets through any other that the server has.
    case oneOf([String])
}
