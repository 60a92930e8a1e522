public import Foundation
import StrataSyncCore

/// What a failed request means. If your remote throws any other error from a write, the store assumes that the write
/// may have been saved.
public enum RemoteError: Error, Equatable, Sendable {
    /// The request certainly did not reach the server. The write stays queued.
    case notSent
    /// The server has refused the write for this reason. The write becomes a ``SyncProblem``.
    case rejected(String)
    /// The record has changed on the server. The store fetches the record, and merges the write with it.
    case stale
    /// The user must sign in. The sync stops, and the writes stay queued.
    case unauthorized
    /// The server did not save the write, and asks the client to try later.
    case tryLater(after: Duration?)
    /// Any other HTTP status. Create this case with ``init(status:reason:retryAfter:)``.
    case status(Int, reason: String?)

    /// Classifies an HTTP status that is not a success.
    ///
    /// | status | means |
    /// |---|---|
    /// | 401 | ``unauthorized`` |
    /// | 408, 429 | ``tryLater(after:)`` |
    /// | 404, 409 or 412 to an update or a delete | ``stale`` |
    /// | any other 4xx | ``rejected(_:)`` |
    /// | any other status | the outcome is unknown |
    ///
    /// - Parameters:
    ///   - reason: The server's explanation, to show to the user.
    ///   - retryAfter: The wait that the server asks for.
    public init(status: Int, reason: String? = nil, retryAfter: Duration? = nil) {
        switch status {
        case 401: self = .unauthorized
        case 408, 429: self = .tryLater(after: retryAfter)
        default: self = .status(status, reason: reason)
        }
    }
}

extension RemoteError: LocalizedError, CustomStringConvertible {
    /// A sentence in English.
    public var description: String {
        switch self {
        case .notSent: "The server is unreachable."
        case .rejected(let reason): reason
        case .stale: "The server says that the write conflicts with its current data."
        case .unauthorized: "You are not signed in."
        case .tryLater: "The server is busy. Try again later."
        case .status(let status, let reason): reason ?? "The server answered with status \(status)."
        }
    }

    /// The same as ``description``.
    public var errorDescription: String? { description }
}

extension SyncError {
    /// What an error from `list`, `fetch` or `changes` means.
    init(reading error: any Error) {
        switch error as? RemoteError {
        case _ where Task.isCancelled: self = .cancelled
        case .status(403, _): self = .forbidden
        case .status(let status, _) where (400...499).contains(status): self = .refused(status: status)
        case .status(let status, _): self = .serverFailed(status: status)
        case let remote?: self.init(final: remote)
        case nil: self = .noAnswer(ErrorCause(error))
        }
    }

    /// What an error from `create`, `update` or `delete` means.
    init(writing error: any Error) {
        switch error as? RemoteError {
        case .status(let status, _) where !(400...499).contains(status):
            self = .outcomeUnknown(cause: .noAnswer(ErrorCause(error)))
        case let remote?: self.init(final: remote)
        case nil: self = .outcomeUnknown(cause: error is CancellationError ? .cancelled : .noAnswer(ErrorCause(error)))
        }
    }

    /// For an error which says that nothing was saved.
    private init(final error: RemoteError) {
        switch error {
        case .notSent: self = .unreachable()
        case .unauthorized: self = .unauthorized()
        case .tryLater(let wait): self = .rateLimited(retryAfter: wait)
        case .status(let status, _) where [401, 408, 429].contains(status):
            self.init(final: RemoteError(status: status))
        case .stale, .status(404, _), .status(409, _), .status(412, _): self = .staleWithReason(error.description)
        case .rejected, .status: self = .refusedWithCode(error.description)
        }
    }
}
