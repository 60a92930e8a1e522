// Conversions between a collection's own struct and the core's untyped values.

extension FieldValues {
    /// Reads each property of a typed record, so no value is unknown.
    public init<Fields: RecordFields>(_ fields: Fields) {
        self.init(Fields.schema, values: Fields.fields.map { $0.read(fields) })
    }

    /// As `text(of:)`, but for a person to read, so a time is in the local zone.
    public func shownText(of field: FieldInfo) -> String { field.kind.shownText(of: self[field]) }
}

extension RecordFields {
    /// The values must belong to this collection. A field whose value is unknown keeps its default.
    public init(values: FieldValues) {
        self.init()
        // This avoids `zip`, whose generic types would be looked up for each value.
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

    /// The record without its Swift type. A value that was unknown is unknown again.
    public var erased: AnyRecord {
        var values = FieldValues(fields)
        for field in unknownFields { values[field] = .unknown }
        return with(values)
    }
}
