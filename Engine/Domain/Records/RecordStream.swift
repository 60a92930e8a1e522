/// Every record of a list, to go through any number of times. Those of a stored copy are never all in memory.
public struct RecordStream: Sendable {
    /// Calls its argument with each record in turn. It throws `storage` or `cancelled`.
    public let forEachRecord: @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void

    /// The function is called anew for each pass, and must start from the first record.
    public init(forEachRecord: @escaping @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void) {
        self.forEachRecord = forEachRecord
    }

    /// A stream of records that are in memory already. It never throws.
    public init(_ records: [AnyRecord]) { forEachRecord = { body in records.forEach(body) } }
}

extension RecordRepository {
    /// Holds the query's first page in memory. That is every record if the query has no page size.
    public func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try await page(of: query, at: .number(1)).map { RecordStream($0.elements) }
    }
}

extension DefaultRecordUseCase {
    /// A first pass finds the records that these refer to, if they can refer to any.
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
