/// The errors of the sync library.
///
/// A `RecordServer` throws one of the cases about requests, to say what a failed request means. It can attach its own
/// error as the cause, and gets that error back from the library. Errors of the store are passed on as they are.
public indirect enum SyncError: Error, Equatable, Sendable {
    // The request got no final answer.

    /// No connection could be made, so nothing was sent.
    case unreachable(ErrorCause? = nil)
    /// The connection was lost, or the request timed out.
    case noAnswer(ErrorCause? = nil)
    /// The server failed on this request. Other requests may work.
    case serverFailed(status: Int)
    /// The server cannot be used for now, for example during maintenance.
    case unavailable(ErrorCause? = nil)
    /// Something other than the API has answered, such as a gateway or a Wi-Fi login page.
    case intercepted
    case rateLimited(retryAfter: Duration?)
    /// The user must sign in.
    case unauthorized(ErrorCause? = nil)
    /// The server refused the access token. The next request may get a new token.
    case tokenRefused
    /// The reply has no usable value at this JSON path.
    case unreadableField(String)
    case unreadableReply(ErrorCause? = nil)
    /// The server has accepted a create, but has not said which record it made.
    case createdWithoutID
    /// A write may have been saved. `cause` is nil if an earlier run sent it.
    case outcomeUnknown(cause: SyncError?, entry: Int? = nil)
    /// The server has no feed of changes for the collection.
    case noFeed
    /// The server or the store has no collection with this name.
    case noCollection(String)

    // The request was refused.

    case forbidden
    case notFound(Missing)
    /// The write does not fit the server's current state, for example because it is based on an old version.
    case stale
    case invalidValues([FieldProblem])
    /// The record cannot be deleted while other records refer to it.
    case inUse(title: String)
    /// A refusal that the library does not understand.
    case refused(status: Int)
    /// A refusal that the app has given a name.
    case refusedWithCode(String)
    /// As `stale`, with the server's explanation.
    case staleWithReason(String)

    // The library's own results.

    /// The write cannot be merged with the server's record, which is nil if it has been deleted.
    case conflict(Write, theirs: AnyRecord?)
    /// The schema's rules forbid a change from the first values to the second.
    case breaksRules(from: FieldValues, to: FieldValues)
    /// An entry stays in the outbox until the user decides what to do with it.
    case parked(entry: Int, reason: SyncError)
    /// A write must wait for an earlier entry.
    case blocked(byTitle: String, entry: Int)
    /// The server has saved a write, but ignored some of its values.
    case partlySaved([FieldProblem])
    case noSuchEntry(Int)
    /// The entry cannot be resolved, because it is not a conflict.
    case notInConflict
    /// The work needs records that the server has sent in an unreadable form.
    case unreadableRows([UnreadableRow])
    /// The server's pages repeat, or never end.
    case pagingStuck
    case listKeptChanging
    /// The server has given one id to two records.
    case repeatedID(String)
    case cancelled
    /// Any other error. It stops the sync.
    case other(ErrorCause)

    /// What a server could not find.
    public enum Missing: Equatable, Sendable {
        case route
        case record(_ noun: String, id: String)
    }

    /// Wraps any error. A `SyncError` stays as it is.
    public init(_ error: any Error) {
        self = error as? SyncError ?? (error is CancellationError ? .cancelled : .other(ErrorCause(error)))
    }

    /// An `invalidValues` error for one field.
    public static func invalid(_ field: String, _ reason: FieldProblem.Reason) -> SyncError {
        .invalidValues([FieldProblem(field, reason)])
    }

    /// Whether the request was refused. The refusal may have come from a gateway, and not from the API.
    package var isRefusal: Bool {
        switch self {
        case .forbidden, .notFound, .stale, .invalidValues, .inUse, .refused, .refusedWithCode, .staleWithReason: true
        default: false
        }
    }

    /// Whether the server answered, and its reply could not be used.
    var isUnreadable: Bool {
        switch self {
        case .unreadableField, .unreadableReply, .unreadableRows, .createdWithoutID, .pagingStuck, .listKeptChanging,
            .repeatedID:
            true
        default: false
        }
    }

    /// Whether this failure concerns only one route, so that requests to other routes may still work.
    var isLimitedToOneRoute: Bool {
        switch self {
        case .serverFailed, .forbidden: true
        default: isUnreadable
        }
    }

    /// Whether any further request would fail in the same way, or must not be made now.
    var stopsAllRequests: Bool {
        switch self {
        case .outcomeUnknown(let cause?, _): cause.stopsAllRequests
        case .cancelled, .rateLimited, .unauthorized, .tokenRefused, .unreachable, .other: true
        default: false
        }
    }

    /// The `rateLimited` error that this is, or that caused this unknown outcome.
    package var rateLimit: SyncError? {
        switch self {
        case .rateLimited: self
        case .outcomeUnknown(let cause, _): cause?.rateLimit
        default: nil
        }
    }
}

/// Another module's error, which a `SyncError` carries without looking at it.
public struct ErrorCause: Equatable, Sendable {
    /// The original error.
    public let error: any Error

    /// Wraps an error.
    public init(_ error: any Error) { self.error = error }

    /// Errors need not be `Equatable`, so this compares their descriptions.
    public static func == (left: Self, right: Self) -> Bool { "\(left.error)" == "\(right.error)" }
}

/// What is wrong with one value of a write.
public struct FieldProblem: Equatable, Sendable {
    /// The name that stands for the write as a whole, in place of a field's name.
    public static let wholeWrite = "request"
    /// A report lists about this many problems at most.
    static let mostReported = 1_000

    /// Why a value was not saved.
    public enum Reason: Equatable, Sendable {
        /// The server refused the value. The text is the server's own explanation.
        case refusedByServer(String?)
        case tooLargeForServer
        /// The value refers to a record that does not exist. The text is that record's title, or else its id.
        case noSuchRecord(String)
        /// An earlier build queued this value, when the field had another name or type.
        case noLongerFits(String)
        /// The server replied as if this value had not been sent.
        case ignored(String)
        case other(ErrorCause)
    }

    /// The field's name, or `wholeWrite`.
    public let field: String
    /// Why the value was not saved.
    public let reason: Reason
    /// The write's `notes.row`, in a report about many writes.
    public var row: Int?
    /// The title of the write's record, in a report about many writes.
    public var record: String?

    /// Creates a problem with no row and no record.
    public init(_ field: String, _ reason: Reason) {
        self.field = field
        self.reason = reason
    }
}

extension Result where Failure == SyncError {
    /// Runs `work`, and keeps its error as a value.
    init(of work: () async throws -> Success) async {
        do { self = .success(try await work()) } catch { self = .failure(SyncError(error)) }
    }
}
