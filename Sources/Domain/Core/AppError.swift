/// Everything that can go wrong, as data. It holds no English: Presentation words each case.
public enum AppError: Error, Equatable, Sendable {
    case networkUnavailable(Unreachable)
    case timedOut
    case insecureConnection(SecurityCheck)
    case invalidCredentials
    case unauthorized(SignInProblem)
    case forbidden
    case notFound(Resource)
    case invalidInput([FieldError])
    case conflict(Conflict)
    case rateLimited(retryAfter: Duration?)
    case server(ServerFault)
    case decoding(ReplyFault)
    /// A write left, and may have been saved. `entry` is its number if it waits in the outbox.
    /// `cause` is nil when it was an earlier command that sent it.
    indirect case outcomeUnknown(cause: AppError?, entry: Int? = nil)
    case unsupported(Feature)
    case storage(StorageFault, path: String)
    case cancelled
    case unknown(status: Int)

    public enum Unreachable: Equatable, Sendable {
        case nameNotFound, refused, connectionLost, workingOffline
        /// The stored copy was asked for something that it has never held.
        case notStored
    }

    public enum SecurityCheck: Equatable, Sendable {
        case certificate, hostName, pin, handshake, unreadableAuthority, plainHTTP, downgrade
    }

    public enum SignInProblem: Equatable, Sendable {
        case notSignedIn
        /// The server rejected the refresh token. Only this ends a sign-in.
        case ended
        /// A 401 that a fresh token did not cure. The sign-in is kept.
        case refused
    }

    public enum Resource: Equatable, Sendable {
        case item(ItemID)
        case user(String)
        case picture(ItemID)
        case outboxEntry(Int)
        case server(String)
        case file(String)
        case route
    }

    public enum Conflict: Equatable, Sendable {
        /// The server answered that the write does not fit its current state.
        case refused
        /// Someone else changed the item first or, when `theirs` is nil, deleted it.
        case overtaken(Write, theirs: Item?)
        case heldUp(byEntry: Int)
        case importedRows([FieldError])
        case unsentWrites(Int)
        /// The item changed after the write first failed, so repeating the write could undo that change.
        case changedSinceFailure
    }

    public enum ServerFault: Equatable, Sendable {
        case maintenance(retryAfter: Duration?)
        case failed(status: Int)
        /// Something between here and the server answered in its place, such as a gateway or a portal.
        case intercepted
        case redirectNotFollowed
        case tooManyRedirects(limit: Int)
    }

    public enum ReplyFault: Equatable, Sendable {
        case empty
        case webPage
        case malformed
        case field(String)
        case notHTTP
        case tooLarge(limit: Int)
        case tooManyValues(limit: Int)
        case unreadableItems([UnreadableRow])
        case pagingStuck
        case listKeptChanging
    }

    public enum StorageFault: Equatable, Sendable {
        case full, readOnly, damaged, newerVersion, busy, keyringLocked, closedPipe, isFolder, other
        case misconfigured(place: String)
    }
}

extension AppError {
    /// Whether the server is out of reach for now, so that the stored copy may stand in for it.
    public var isOutage: Bool {
        switch self {
        case .networkUnavailable, .timedOut, .server, .rateLimited: true
        default: false
        }
    }

    /// Whether a request was answered with a no. Who said so is another question.
    var isRefusal: Bool {
        switch self {
        case .invalidInput, .forbidden, .notFound, .conflict, .unknown: true
        default: false
        }
    }

    /// How long the server has asked to be left alone.
    public var retryAfter: Duration? {
        switch self {
        case .rateLimited(let wait), .server(.maintenance(let wait)): wait
        case .outcomeUnknown(let cause, _): cause?.retryAfter
        default: nil
        }
    }

    public static func invalid(_ field: Field, _ reason: ValidationError) -> AppError {
        .invalidInput([FieldError(field, reason)])
    }
}

/// Carries a typed failure across a task, a group or a stream, each of which would erase its type.
public func capture<Value>(
    isolation: isolated (any Actor)? = #isolation, _ work: () async throws(AppError) -> Value
) async -> Result<Value, AppError> {
    do { return .success(try await work()) } catch { return .failure(error) }
}
