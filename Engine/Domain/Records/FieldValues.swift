/// One record's values, in the order of its collection's table.
public struct FieldValues: Equatable, Sendable {
    /// The table that says what each value is.
    public let schema: Schema
    private var values: [FieldValue]

    /// Inlinable, since it runs for every row that is read.
    @inlinable public init<Failure>(_ schema: Schema, _ value: (FieldInfo) throws(Failure) -> FieldValue)
        throws(Failure)
    {
        var values: [FieldValue] = []
        values.reserveCapacity(schema.fields.count)
        for field in schema.fields { values.append(try value(field)) }
        self.init(schema, values: values)
    }

    @usableFromInline init(_ schema: Schema, values: [FieldValue]) {
        self.schema = schema
        self.values = values
    }

    /// Reads each property of a typed record, so no value is unknown.
    public init<Fields: RecordFields>(_ fields: Fields) {
        schema = Fields.schema
        values = Fields.fields.map { $0.read(fields) }
    }

    /// The field must be one of this schema's. For a record's own times, use `AnyRecord.value(of:)`.
    public subscript(field: FieldInfo) -> FieldValue {
        get { values[field.index] }
        set { values[field.index] = newValue }
    }

    /// A field's value as a user would type it.
    public func text(of field: FieldInfo) -> String { field.text(of: self[field]) }

    /// As `text`, but for a person to read, so a time is in the local zone.
    public func shownText(of field: FieldInfo) -> String { field.kind.shownText(of: self[field]) }

    /// The editable fields in which both have a known value, and not the same one. A server may change a read-only one
    /// at any time, even under the same version.
    public func fields(differingFrom other: FieldValues) -> [FieldInfo] {
        schema.editableFields.filter { self[$0].isKnownToDiffer(from: other[$0]) }
    }

    /// These values, with the named fields taken from `other`.
    public func taking(_ fields: [FieldInfo], from other: FieldValues) -> FieldValues {
        var result = self
        for field in fields { result[field] = other[field] }
        return result
    }

    /// Each reference that is set, with the collection that it leads to.
    public var references: [(field: FieldInfo, target: CollectionName, id: String)] {
        schema.fields.flatMap { field -> [(field: FieldInfo, target: CollectionName, id: String)] in
            guard let target = field.target else { return [] }
            return self[field].ids.map { (field, target, $0) }
        }
    }

    /// Points one of a field's references at another id.
    public mutating func replaceReference(_ old: String, with new: String, in field: FieldInfo) {
        guard old != new else { return }
        self[field] = self[field].list.map { field.kind.value(list: $0.map { $0 == old ? new : $0 }) } ?? .text(new)
    }
}

extension FieldValue {
    /// The ids in a reference, or in a set of them.
    package var ids: [String] { list ?? text.flatMap { $0.isEmpty ? nil : [$0] } ?? [] }
}

extension RecordFields {
    /// The values must be this collection's. A field whose value is unknown keeps its default.
    public init(values: FieldValues) {
        self.init()
        // Not `zip`, whose generic types would be looked up for each value.
        let fields = Self.fields
        for info in values.schema.fields where values[info] != .unknown {
            fields[info.index].write(&self, values[info])
        }
    }
}
