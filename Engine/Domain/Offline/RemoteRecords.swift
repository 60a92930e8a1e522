/// A collection on a server, with what syncing needs from it. `RecordServer`, in the sync core, explains each method.
package protocol RemoteRecords: RecordRepository {
    var capabilities: Set<Capability> { get }

    /// Like `save`, but throws `conflict(.refused)` for any conflict, without looking for the cause.
    func send(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues>
    /// - Throws: `invalidInput` for a cursor that the server does not know, or `unsupported` if it has no feed.
    func feed(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change>
    func canResendCreate(key: String) async throws(AppError) -> Bool
}

/// A server's route for many writes in one request. `BatchServer`, in the sync core, explains it.
package protocol RemoteBatchRoute: Sendable {
    var largestBatch: Int { get }

    func save(_ entries: [OutboxEntry]) async throws(AppError) -> BatchOutcome<AppError>
}
