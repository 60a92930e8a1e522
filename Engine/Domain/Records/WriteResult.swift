/// How a write ended, when it did not end in an error.
public struct WriteResult<Fields: Equatable & Sendable>: Equatable, Sendable {
    /// The record as it is now. Nil after a delete.
    public let record: Record<Fields>?
    /// Whether it was saved, queued or not needed.
    public let status: WriteStatus
    /// The write that was asked for, where a use case has made one.
    public var write: Write?

    /// By default, a write that the server has.
    public init(_ record: Record<Fields>?, _ status: WriteStatus = .saved) {
        self.record = record
        self.status = status
    }
}

/// Where a write stands that did not fail.
public enum WriteStatus: Equatable, Sendable {
    /// The server has it.
    case saved
    /// It is on disk and has not left. `reason` is what kept it, unless the user chose to work offline.
    case queued(entry: Int, reason: AppError?)
    /// There was nothing to write.
    case unchanged
}
