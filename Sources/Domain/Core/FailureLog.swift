/// A failed command, kept for `why` and `retry`.
public struct RecordedFailure: Equatable, Sendable {
    public var command: [String]
    /// The command that tries again, or nil once it has succeeded.
    public var retry: [String]?
    /// The server and account that it ran as. It is never tried again as another.
    public let account: String?
    public var steps: [Trail.Step]
    public let time: Timestamp
    /// For a write to an item: the checksum of that item in the stored copy, when the write failed.
    public let itemChecksum: Int?

    public init(
        command: [String], retry: [String]?, account: String?, steps: [Trail.Step], time: Timestamp, itemChecksum: Int?
    ) {
        self.command = command
        self.retry = retry
        self.account = account
        self.steps = steps
        self.time = time
        self.itemChecksum = itemChecksum
    }
}

/// Keeps the last failure between runs. It is a convenience, so a failure to keep one is not reported.
public protocol FailureLog: Sendable {
    func last() -> RecordedFailure?
    func record(_ failure: RecordedFailure)
}
