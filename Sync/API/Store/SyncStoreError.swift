public import Foundation
import StrataStorage
import StrataSyncCore

/// The errors of a ``SyncStore`` itself. A sync can also throw the errors of your remotes.
public enum SyncStoreError: Error, Equatable, Sendable {
    /// A model's `fields` have a mistake, or the store has no remote for a model. The text says what to change.
    case invalidModel(String)
    /// A value cannot be stored. Nothing was written.
    case invalidValue(field: String, reason: String)
    /// No row has this id. The row may have been deleted.
    case noSuchRow(String)
    /// The problem has been settled already, or has changed since it was read.
    case problemHasChanged
    /// The action is for another kind of problem.
    case wrongKindOfProblem
    /// A remote has returned something that cannot be right, such as a cursor or an id that repeats.
    case badReply(String)
    /// Erasing the store would lose this many writes.
    case unsentWrites(Int)
    /// The disk is full. Nothing was written, and the stored rows can still be read.
    case diskFull
    /// The store's files cannot be used, for the reason in the text.
    case storage(String)
}

extension SyncStoreError: LocalizedError, CustomStringConvertible {
    /// A sentence in English.
    public var description: String {
        switch self {
        case .invalidModel(let text), .badReply(let text), .storage(let text): text
        case .invalidValue(let field, let reason): "The value of “\(field)” cannot be saved. \(reason)"
        case .noSuchRow(let id): "There is no row with the id \(id)."
        case .problemHasChanged: "The problem has been settled already, or has changed. Read the problems again."
        case .wrongKindOfProblem: "That action is for another kind of problem."
        case .unsentWrites(let count): "The store has \(count) unsent \(count == 1 ? "write" : "writes")."
        case .diskFull: "The disk is full."
        }
    }

    /// The same as ``description``.
    public var errorDescription: String? { description }
}

/// Converts an error of the core or of the database to one that the app knows. Any other error stays as it is.
func publicError(_ error: any Error) -> any Error {
    if let error = error as? StorageError {
        if error.reason == .cancelled { return CancellationError() }
        let cause = error.cause.map { " (\($0))" } ?? ""
        return error.reason == .full
            ? SyncStoreError.diskFull : SyncStoreError.storage("\(error.path) cannot be used: \(error.reason)\(cause).")
    }
    guard let error = error as? SyncError else { return error }
    switch error {
    case .outcomeUnknown(let cause?, _): return publicError(cause)
    case .noAnswer(let cause?), .unreadableReply(let cause?), .other(let cause): return publicError(cause.error)
    case .cancelled: return CancellationError()
    case .unreachable: return RemoteError.notSent
    case .unauthorized: return RemoteError.unauthorized
    case .rateLimited(let wait): return RemoteError.tryLater(after: wait)
    case .serverFailed(let status), .refused(let status): return RemoteError(status: status)
    case .forbidden: return RemoteError(status: 403)
    case .refusedWithCode(let reason), .staleWithReason(let reason): return RemoteError.rejected(reason)
    case .stale, .listKeptChanging: return RemoteError.stale
    case .pagingStuck: return SyncStoreError.badReply("A remote has repeated a cursor, or its pages never end.")
    case .repeatedID(let id): return SyncStoreError.badReply("A remote has given the id \(id) to two records.")
    case .unreadableField(let field): return SyncStoreError.badReply("A record's value of “\(field)” cannot be stored.")
    case .unreadableRows(let rows):
        let named = rows.prefix(5).map { "\($0.id ?? "?") (\($0.field))" }.joined(separator: ", ")
        return SyncStoreError.badReply("These records cannot be fetched or stored: \(named).")
    default: return SyncStoreError.badReply("The sync failed: \(error).")
    }
}

/// Runs work that blocks, away from the caller's actor.
@concurrent
func inBackground<Value: Sendable>(_ work: @Sendable () throws -> Value) async throws -> Value {
    do { return try work() } catch { throw publicError(error) }
}
