// Reads and writes that use the collection's own Swift types. They go through the same validation as text input.
extension RecordUseCase {
    /// - Returns: The page with this number, of the records that match the query.
    public func page(_ number: Int = 1, of query: Query<Fields>) async throws(AppError) -> Snapshot<
        Page<Record<Fields>>
    > {
        try await page(number, of: try query.input.validated(for: Fields.schema).query)
    }

    /// Adds a record that starts with each field at its default.
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `invalidInput`.
    public nonisolated(nonsending) func add(_ fill: (inout Fields) -> Void) async throws(AppError) -> WriteResult<
        Fields
    > {
        var fields = Fields()
        fill(&fields)
        let values = FieldValues(fields)
        let required = Fields.schema.fields.filter(\.isRequired)
        return try await add(
            values.input(changedFrom: FieldValues(Fields())).merging(values.input(of: required)) { $1 })
    }

    /// Saves the fields that `change` modifies. A change that was made after `record` was read is never overwritten.
    /// - Returns: The record as it was saved or queued, or the status `unchanged`.
    /// - Throws: `invalidInput`, `notFound` or `conflict`.
    public nonisolated(nonsending) func edit(_ record: Record<Fields>, _ change: (inout Fields) -> Void)
        async throws(AppError) -> WriteResult<
            Fields
        >
    {
        var fields = record.fields
        change(&fields)
        return try await edit(
            record.id, shown: record, FieldValues(fields).input(changedFrom: FieldValues(record.fields)))
    }
}

extension FieldValues {
    func input(changedFrom old: FieldValues) -> RecordInput {
        input(of: schema.fields.filter { self[$0] != old[$0] })
    }

    fileprivate func input(of fields: [FieldInfo]) -> RecordInput {
        Dictionary(uniqueKeysWithValues: fields.map { ($0.name, text(of: $0)) })
    }
}
