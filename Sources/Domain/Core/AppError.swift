/// Every error that the app can report, as plain values. The Presentation layer turns each case into a message.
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
    case server(ServerProblem)
    case decoding(ReplyProblem)
    /// A write was sent and its reply was lost, so the server may have saved it.
    indirect case outcomeUnknown(cause: AppError)
    case unsupported(Capability)
    case storage(StorageProblem, path: String)
    case cancelled
    /// The server refused the request with a status that the app does not know. The code is only shown to the user.
    case unknown(code: Int)
    /// The server accepted a write, but ignored the values of these fields. Sending the write again would not help.
    case partlySaved([FieldError])

    /// The server refused the request, and `Backend.failure(in:)` has given that refusal a name.
    case custom(FailureCode)
    /// An error of a module that builds on this app.
    case addOn(AnyAddOnError)

    /// Why the server gave no answer.
    public enum Unreachable: Equatable, Sendable {
        case nameNotFound, refused, connectionLost
        /// The proxy at this address did not accept the connection.
        case proxy(String)
        /// The user has chosen to work offline, so no request is sent.
        case workingOffline
    }

    /// The security check that a connection failed.
    public enum SecurityCheck: Equatable, Sendable {
        case certificate, hostName, unexpectedKey, handshake, unreadableAuthority, unencrypted, downgrade
    }

    /// Why the user is not treated as signed in.
    public enum SignInProblem: Equatable, Sendable {
        case notSignedIn
        /// The server will not renew the sign-in.
        case ended
        /// The server refused a token that it had just issued. The sign-in is kept.
        case refused
        /// The password is correct, but the server requires a second factor, which this app does not support.
        case needsSecondFactor
        /// The account exists, but is not allowed to sign in yet.
        case notVerified
    }

    /// The thing that was not found.
    public enum Resource: Equatable, Sendable {
        case record(_ noun: String, id: String)
        case user(String)
        case server(String)
        case file(String)
        case route
    }

    /// Why a write conflicts with the current data on the server.
    public enum Conflict: Equatable, Sendable {
        /// The server reported a conflict, and no more details are known.
        case refused
        case changedElsewhere(title: String, [FieldClash])
        case deletedElsewhere(title: String)
        /// The record cannot be deleted while other records refer to it.
        case inUse(title: String)
        /// The record changed after the write first failed, so repeating the write could undo that change.
        case changedSinceFailure
    }

    /// A failure of the server, or of a gateway or proxy in front of it.
    public enum ServerProblem: Equatable, Sendable {
        case maintenance(retryAfter: Duration?)
        case failed(code: Int)
        /// Something else answered instead of the server, such as a gateway or a Wi-Fi login page.
        case intercepted
        case redirectNotFollowed
        case tooManyRedirects(limit: Int)
    }

    /// Why the server's reply could not be used.
    public enum ReplyProblem: Equatable, Sendable {
        case empty, webPage, malformed, wrongProtocol
        case field(String)
        case tooLarge(limit: Int)
        case tooManyValues(limit: Int)
        case tooManyUnreadableRows(limit: Int)
    }

    /// Why data on this device could not be read or written.
    public enum StorageProblem: Equatable, Sendable {
        case full, readOnly, damaged, newerVersion, busy, keyringLocked, closedPipe, isFolder, other
    }
}

/// One field in a conflict, with its original value, the user's value and the other user's value.
public struct FieldClash: Equatable, Sendable {
    public let field: String
    /// The value before either user changed it, as text.
    public var base: String
    /// The value that the user wants to save. Nil if the user is deleting the record.
    public var mine: String?
    /// The value that the other user has saved.
    public var theirs: String
    /// More facts about the conflict, from a module that builds on this app.
    public var addOn: OtherReason?

    public init(field: String, base: String, mine: String?, theirs: String) {
        self.field = field
        self.base = base
        self.mine = mine
        self.theirs = theirs
    }
}

extension AppError {
    /// Creates an `invalidInput` error for a single field.
    public static func invalid(_ field: String, _ reason: ValidationError) -> AppError {
        .invalidInput([FieldError(field, reason)])
    }

    /// Whether the server is unreachable or failing for now, so that trying again later may help.
    public var isOutage: Bool {
        switch self {
        case .networkUnavailable, .timedOut, .server, .rateLimited: true
        case .addOn(let error): error.base.isOutage
        default: false
        }
    }

    /// How long the server asked the app to wait before the next request.
    public var retryAfter: Duration? {
        switch rootCause {
        case .rateLimited(let wait), .server(.maintenance(let wait)): wait
        default: nil
        }
    }

    /// The original error that caused this one, or this error itself if it has no cause.
    public var rootCause: AppError {
        switch self {
        case .outcomeUnknown(let cause): cause.rootCause
        case .addOn(let error): error.base.cause?.rootCause ?? self
        default: self
        }
    }
}

/// Runs `work` and returns a `Result`. Use this function to pass an `AppError` through a task, a task group or a
/// stream, which would otherwise erase its type to `any Error`.
public func capture<Value>(
    isolation: isolated (any Actor)? = #isolation, _ work: () async throws(AppError) -> Value
) async -> Result<Value, AppError> {
    do { return .success(try await work()) } catch { return .failure(error) }
}
