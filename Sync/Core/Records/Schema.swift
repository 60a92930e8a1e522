/// The name and the fields of one collection. Create one for each collection and keep it, since schemas compare by identity.
public final class Schema: Equatable, Sendable {
    /// What one record and many records are called.
    public let name: CollectionName
    /// Every field, in order. A record's own times are not among them.
    public let fields: [FieldInfo]
    /// The fields that are not read-only.
    public let editableFields: [FieldInfo]
    /// The field whose text names a record in messages.
    public let titleField: FieldInfo?
    package let rules: (any SchemaRules)?

    package init(_ name: CollectionName, fields: [FieldInfo], titleField: FieldInfo?, rules: (any SchemaRules)? = nil) {
        self.name = name
        self.fields = fields
        self.titleField = titleField
        self.rules = rules
        editableFields = fields.filter { !$0.isReadOnly }
    }

    /// A schema equals only itself.
    public static func == (left: Schema, right: Schema) -> Bool { left === right }

    /// The field with exactly this name, or nil. A record's own times are not found.
    public func field(_ name: String) -> FieldInfo? { fields.first { $0.name == name } }

    /// The names of the fields whose rules this change would break.
    package func brokenFields(from old: FieldValues, to new: FieldValues) -> [String] {
        rules?.brokenFields(from: old, to: new) ?? []
    }
}

/// What only the owner of a schema knows about its records.
package protocol SchemaRules: AnyObject, Sendable {
    /// The core calls this before it accepts the result of a merge.
    /// - Returns: The names of the fields whose rules the change would break.
    func brokenFields(from old: FieldValues, to new: FieldValues) -> [String]
    /// - Returns: A number as a user would type it, where an earlier build stored it under this kind.
    func text(of number: Int, storedAs kindName: String) -> String
}

/// What one record and many records are called, in lower case: "item" and "items".
public struct CollectionName: Hashable, Sendable {
    /// What messages call one record.
    public let singular: String
    /// What messages call many records. The collection is stored and looked up under this name.
    public let plural: String

    /// Both names are needed, since a plural cannot be derived from a singular.
    public init(_ singular: String, plural: String) {
        self.singular = singular
        self.plural = plural
    }
}
