/// The values of one record, in the order of its schema's fields.
public struct FieldValues: Equatable, Sendable {
    /// The schema that says what each value is.
    public let schema: Schema
    private var values: [FieldValue]

    /// Calls `value` for each field. It is inlinable because it runs for every row that is read.
    @inlinable public init<Failure>(_ schema: Schema, _ value: (FieldInfo) throws(Failure) -> FieldValue)
        throws(Failure)
    {
        var values: [FieldValue] = []
        values.reserveCapacity(schema.fields.count)
        for field in schema.fields { values.append(try value(field)) }
        self.init(schema, values: values)
    }

    @usableFromInline package init(_ schema: Schema, values: [FieldValue]) {
        self.schema = schema
        self.values = values
    }

    /// The field must belong to this schema. For a record's own times, use `AnyRecord.value(of:)`.
    public subscript(field: FieldInfo) -> FieldValue {
        get { values[field.index] }
        set { values[field.index] = newValue }
    }

    /// A field's value as a text that is the same on every machine.
    public func text(of field: FieldInfo) -> String { field.text(of: self[field]) }

    /// The editable fields whose values are known on both sides, and differ. Read-only fields are left out, because a
    /// server may change them without changing the record's version.
    public func fields(differingFrom other: FieldValues) -> [FieldInfo] {
        schema.editableFields.filter { self[$0].isKnownToDiffer(from: other[$0]) }
    }

    /// A copy of these values, in which the given fields have the values of `other`.
    public func taking(_ fields: [FieldInfo], from other: FieldValues) -> FieldValues {
        var result = self
        for field in fields { result[field] = other[field] }
        return result
    }

    /// Each reference that is set, with the collection that it refers to.
    public var references: [(field: FieldInfo, target: CollectionName, id: String)] {
        schema.fields.flatMap { field -> [(field: FieldInfo, target: CollectionName, id: String)] in
            guard let target = field.target else { return [] }
            return self[field].ids.map { (field, target, $0) }
        }
    }

    /// The records that these values refer to.
    package var referencedKeys: [RecordKey] { references.map { RecordKey($0.id, in: $0.target) } }

    /// Changes one of a field's references to another id.
    public mutating func replaceReference(_ old: String, with new: String, in field: FieldInfo) {
        guard old != new else { return }
        self[field] = self[field].list.map { field.value(list: $0.map { $0 == old ? new : $0 }) } ?? .text(new)
    }
}
