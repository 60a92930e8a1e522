/// Reads and writes the records of one collection. Any request may throw `unauthorized`, an outage error (see
/// `AppError.isOutage`), or `unsupported` if the server does not have the collection.
public protocol RecordRepository: Sendable {
    var schema: Schema { get }

    /// - Returns: One page or, if the query has no page size, every record.
    func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<Page<AnyRecord>>
    /// - Returns: The record, and whether it came from the server or the stored copy.
    /// - Throws: `notFound`.
    func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord>
    /// - Returns: The latest available state of the record, to use as the base of an edit or delete.
    /// - Throws: `notFound`.
    func baseForWrite(to id: String) async throws(AppError) -> AnyRecord
    /// `key` is the idempotency key. A server that supports such keys applies a repeated write only once.
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `outcomeUnknown` if the write may have been saved. Any other error means that it was not saved.
    ///   `conflict` means that the write was based on an old version.
    func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues>
    /// - Returns: A stream that yields when this process has changed the collection, or has learnt of a change.
    func changes() -> AsyncStream<Void>

    /// - Returns: A stored page to show while `page(of:at:)` is loading. The default implementation returns nil.
    func cachedPage(of query: RecordQuery, at position: PagePosition) -> Snapshot<Page<AnyRecord>>?
    /// - Returns: A stored record to show while `record(withID:)` is loading. The default implementation returns nil.
    func cachedRecord(withID id: String) -> Snapshot<AnyRecord>?
    /// - Returns: Every record that matches. The default implementation loads them all into memory.
    func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream>
    /// Use this when there are too many records to request one by one.
    /// - Returns: The records that exist. The default implementation fetches the whole list and filters it.
    func manyRecords(withIDs ids: Set<String>) async throws(AppError) -> [AnyRecord]
    /// - Returns: For each text, the id of the record with that id or title, or the reason why no single record
    ///   matches. The default implementation fetches the whole list.
    func resolve(_ texts: [String]) async throws(AppError) -> [ReferenceResolver.Resolution]
    /// - Returns: The id for this text, as in `resolve`, but from stored records only. The default implementation
    ///   returns nil.
    func cachedID(for text: String) -> String?
    /// - Returns: The JSON keys that the server has sent and that this build does not know. Empty by default.
    func otherFields() -> [String]
    /// Call this before a write that does not go through `save`, such as an upload. By default it never throws.
    /// - Throws: `EngineError.unfinishedCommand` while an interrupted job (a command with many writes) has writes to
    ///   send.
    func requireNoInterruptedJob() throws(AppError)
    /// Stores a record that the server returned for a write that did not go through `save`. Does nothing by default.
    func cache(_ record: AnyRecord)
}

extension RecordRepository {
    /// Fetches the whole list, and returns the records with these ids.
    public func manyRecords(withIDs ids: Set<String>) async throws(AppError) -> [AnyRecord] {
        try await page(of: RecordQuery(pageSize: nil), at: .number(1)).value.elements.filter { ids.contains($0.id) }
    }

    /// By default, returns the result of `record(withID:)`.
    public func baseForWrite(to id: String) async throws(AppError) -> AnyRecord { try await record(withID: id).value }
    /// Nil, for a repository that stores nothing.
    public func cachedPage(of query: RecordQuery, at position: PagePosition) -> Snapshot<Page<AnyRecord>>? { nil }
    /// Nil, for a repository that stores nothing.
    public func cachedRecord(withID id: String) -> Snapshot<AnyRecord>? { nil }
    /// Never throws, for a repository that has no outbox.
    public func requireNoInterruptedJob() throws(AppError) {}
    /// Does nothing, for a repository that stores nothing.
    public func cache(_ record: AnyRecord) {}
    /// Nil, for a repository that stores nothing.
    public func cachedID(for text: String) -> String? { nil }
    /// Empty, for a repository that does not track unknown JSON keys.
    public func otherFields() -> [String] { [] }

    /// Reads the whole list, and looks for each text as an id and then as a title.
    public func resolve(_ texts: [String]) async throws(AppError) -> [ReferenceResolver.Resolution] {
        let records = try await page(of: RecordQuery(pageSize: nil), at: .number(1)).value.elements
        var resolver = ReferenceResolver(records)
        return try resolver.resolve(texts)
    }
}
