/// One collection. Any request may throw `unauthorized` or an outage, or `unsupported` if the server lacks it.
public protocol RecordRepository: Sendable {
    var schema: Schema { get }

    /// - Returns: One page or, if the query has no page size, every record.
    func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<Page<AnyRecord>>
    /// - Returns: The record, and whether it came from the server or the stored copy.
    /// - Throws: `notFound`.
    func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord>
    /// - Returns: The latest state that can be had, for an edit or delete to be based on.
    /// - Throws: `notFound`.
    func baseForWrite(to id: String) async throws(AppError) -> AnyRecord
    /// A write that is sent again with the same `key` is applied once, where the server can do that.
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `outcomeUnknown` if it may have been saved. Any other error means that it was not; `conflict` means
    ///   that it was based on an old version.
    func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues>
    /// - Returns: A stream that yields when this process has changed the collection, or has learnt of a change.
    func changes() -> AsyncStream<Void>

    /// - Returns: Something to show while `page` is under way. The default has nothing.
    func cachedPage(of query: RecordQuery, at position: PagePosition) -> Snapshot<Page<AnyRecord>>?
    /// - Returns: Something to show while `record` is under way. The default has nothing.
    func cachedRecord(withID id: String) -> Snapshot<AnyRecord>?
    /// - Returns: Every record that matches. The default holds them in memory.
    func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream>
    /// For more records than can be asked for one by one.
    /// - Returns: Those that exist. The default picks them from the whole list.
    func manyRecords(withIDs ids: Set<String>) async throws(AppError) -> [AnyRecord]
    /// - Returns: The id that each text stands for, or why it stands for none. The default reads the whole list.
    func resolve(_ texts: [String]) async throws(AppError) -> [ReferenceResolver.Resolution]
    /// - Returns: As `resolve`, from what is stored. The default has nothing.
    func cachedID(for text: String) -> String?
    /// - Returns: The server's keys that this build does not know, as far as any have been seen. The default has none.
    func otherFields() -> [String]
    /// For a write that does not go through `save`, such as an upload. The default allows it.
    /// - Throws: `conflict` while an interrupted job is not settled.
    func requireNoInterruptedJob() throws(AppError)
    /// Takes note of a record that the server sent in answer to another kind of write. The default does nothing.
    func cache(_ record: AnyRecord)
}

extension RecordRepository {
    /// Reads the whole list, and keeps those with these ids.
    public func manyRecords(withIDs ids: Set<String>) async throws(AppError) -> [AnyRecord] {
        try await page(of: RecordQuery(pageSize: nil), at: .number(1)).value.elements.filter { ids.contains($0.id) }
    }

    /// By default, whatever `record(withID:)` gives.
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
    /// Empty, for a repository that does not keep track of them.
    public func otherFields() -> [String] { [] }

    /// Reads the whole list, and looks for each text as an id and then as a title.
    public func resolve(_ texts: [String]) async throws(AppError) -> [ReferenceResolver.Resolution] {
        let records = try await page(of: RecordQuery(pageSize: nil), at: .number(1)).value.elements
        var resolver = ReferenceResolver(records)
        return try resolver.resolve(texts)
    }
}
