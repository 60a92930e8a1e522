public import StrataDomain

/// A server's way of taking many writes in one request.
public protocol BatchServer: Sendable {
    var largestBatch: Int { get }
    /// Sends entries of different records. Each keeps its key, so it may be sent again alone.
    /// - Returns: What became of each entry, or that the batch must go another way.
    /// - Throws: A failure of the whole, which judges no entry. It is `outcomeUnknown` if any may have been saved.
    func save(_ entries: [OutboxEntry]) async throws(AppError) -> BatchOutcome
}

/// How a batch ended. Unless it was answered, nothing of it was saved.
public enum BatchOutcome: Sendable {
    /// What each entry would have got alone, in order. The record is nil after a delete.
    case answered([Result<AnyRecord?, AppError>])
    case refused, tooLarge, noRoute
}
