/// Every record of a list, for any number of passes. Records from a stored copy are never all in memory at once.
public struct RecordStream: Sendable {
    /// Calls its argument with each record in turn. It throws `storage` or `cancelled`.
    public let forEachRecord: @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void

    /// `forEachRecord` is called once for each pass, and must start from the first record each time.
    public init(forEachRecord: @escaping @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void) {
        self.forEachRecord = forEachRecord
    }

    /// A stream of records that are in memory already. It never throws.
    public init(_ records: [AnyRecord]) { forEachRecord = { body in records.forEach(body) } }
}

extension RecordRepository {
    /// Loads the query's first page into memory. If the query has no page size, that page has every record.
    public func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try await page(of: query, at: .number(1)).map { RecordStream($0.elements) }
    }
}

extension DefaultRecordUseCase {
    /// If the collection has reference fields, makes an extra pass first to look up the titles of the referenced
    /// records.
    public func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try validate { $0.add(query.errors(inPage: 1)) }
        let stream = try await repository.stream(of: try await references.resolved(query))
        guard Fields.schema.fields.contains(where: { $0.target != nil }) else { return stream }
        var ids = ReferenceTitles.IDs()
        try stream.value.forEachRecord { ids.add(referencesOf: $0) }
        let found = await titles.find(ids)
        return stream.map { records in
            RecordStream { body throws(AppError) in try records.forEachRecord { body($0.with(found)) } }
        }
    }
}
