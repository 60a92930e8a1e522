/// How a write ended, when it did not end in an error.
public struct WriteResult<Fields: Equatable & Sendable>: Equatable, Sendable {
    /// The record as it is now. Nil after a delete.
    public let record: Record<Fields>?
    /// Whether it was saved, queued or not needed.
    public let status: WriteStatus
    /// The write that was requested. Nil unless a use case has set it.
    public var write: Write?

    /// The default status, `saved`, means that the server has saved the write.
    public init(_ record: Record<Fields>?, _ status: WriteStatus = .saved) {
        self.record = record
        self.status = status
    }
}

/// The state of a write that did not fail.
public enum WriteStatus: Equatable, Sendable {
    /// The server has saved the write.
    case saved
    /// The write waits in the outbox on disk. `reason` is the error that prevented sending, or nil if the user chose to
    /// work offline.
    case queued(entry: Int, reason: AppError?)
    /// There was nothing to write.
    case unchanged
}
