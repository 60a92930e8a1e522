// Conversions between a collection's own struct and the core's untyped values.

extension FieldValues {
    /// Reads each property of a typed record, so no value is unknown.
    public init<Fields: RecordFields>(_ fields: Fields) {
        self.init(Fields.schema, values: Fields.fields.map { $0.read(fields) })
    }

    /// Like `text(of:)`, but for a person to read, so a time is in the local time zone.
    public func shownText(of field: FieldInfo) -> String { field.kind.shownText(of: self[field]) }
}

extension RecordFields {
    /// The values must belong to this collection. A field whose value is unknown keeps its default.
    public init(values: FieldValues) {
        self.init()
        // This loop avoids `zip`, whose generic type metadata would be looked up at run time for each value.
        let fields = Self.fields
        for info in values.schema.fields where values[info] != .unknown {
            fields[info.index].write(&self, values[info])
        }
    }
}

extension Record where Fields: RecordFields {
    /// The record must belong to this collection. An unknown value shows as its field's default.
    public init(_ record: AnyRecord) {
        self = record.with(Fields(values: record.fields))
        unknownFields = record.schema.fields.filter { record.fields[$0] == .unknown }
    }

    /// The record as untyped values. The fields in `unknownFields` become `unknown` again, instead of their defaults.
    public var erased: AnyRecord {
        var values = FieldValues(fields)
        for field in unknownFields { values[field] = .unknown }
        return with(values)
    }
}
