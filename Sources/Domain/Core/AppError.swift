/// Everything that can go wrong, as plain values. Presentation words each case.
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
    /// A refusal with no meaning here. The server's code is only for people to quote.
    case unknown(code: Int)
    /// The server took a write and passed over these of its values. Sending it again would not help.
    case partlySaved([FieldError])

    /// A refusal that an app which depends on this one has named.
    case custom(FailureCode)
    /// An error of a module that builds on this app.
    case addOn(AnyAddOnError)

    /// Why the server gave no answer.
    public enum Unreachable: Equatable, Sendable {
        case nameNotFound, refused, connectionLost
        /// The proxy with this address did not take the connection.
        case proxy(String)
        /// The user has asked that no request be sent.
        case workingOffline
    }

    /// What kept a connection from being trusted.
    public enum SecurityCheck: Equatable, Sendable {
        case certificate, hostName, unexpectedKey, handshake, unreadableAuthority, unencrypted, downgrade
    }

    /// Why the user does not count as signed in.
    public enum SignInProblem: Equatable, Sendable {
        case notSignedIn
        /// The server will not renew the sign-in.
        case ended
        /// The server refused a token that it had just issued. The sign-in is kept.
        case refused
        /// The password is right, and the server wants more than this app can give.
        case needsSecondFactor
        /// The account exists, and may not sign in yet.
        case notVerified
    }

    /// What was looked for and not found.
    public enum Resource: Equatable, Sendable {
        case record(_ noun: String, id: String)
        case user(String)
        case server(String)
        case file(String)
        case route
    }

    /// Why a write does not fit the state that it met.
    public enum Conflict: Equatable, Sendable {
        /// The server answered that the write does not fit its current state.
        case refused
        case changedElsewhere(title: String, [FieldClash])
        case deletedElsewhere(title: String)
        /// The server keeps a record while others refer to it.
        case inUse(title: String)
        /// The record changed after the write first failed, so repeating the write could undo that change.
        case changedSinceFailure
    }

    /// How the server, or something on the way to it, failed.
    public enum ServerProblem: Equatable, Sendable {
        case maintenance(retryAfter: Duration?)
        case failed(code: Int)
        /// Something between here and the server answered in its place, such as a gateway or a portal.
        case intercepted
        case redirectNotFollowed
        case tooManyRedirects(limit: Int)
    }

    /// Why a reply that came could not be used.
    public enum ReplyProblem: Equatable, Sendable {
        case empty, webPage, malformed, wrongProtocol
        case field(String)
        case tooLarge(limit: Int)
        case tooManyValues(limit: Int)
        case tooManyUnreadableRows(limit: Int)
    }

    /// Why something on this machine could not be read or written.
    public enum StorageProblem: Equatable, Sendable {
        case full, readOnly, damaged, newerVersion, busy, keyringLocked, closedPipe, isFolder, other
    }
}

/// One field in a conflict: what it was, and what each side made of it. `mine` is nil for a delete.
public struct FieldClash: Equatable, Sendable {
    /// The field's name.
    public let field: String
    /// The value that both sides began from, as text.
    public var base: String
    /// The value that the user wants. Nil for a delete.
    public var mine: String?
    /// The value that the other side has saved.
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
    /// An `invalidInput` with one bad field.
    public static func invalid(_ field: String, _ reason: ValidationError) -> AppError {
        .invalidInput([FieldError(field, reason)])
    }

    /// Whether the server is out of reach for now, so that waiting may cure it.
    public var isOutage: Bool {
        switch self {
        case .networkUnavailable, .timedOut, .server, .rateLimited: true
        case .addOn(let error): error.base.isOutage
        default: false
        }
    }

    /// How long the server has asked to be left alone.
    public var retryAfter: Duration? {
        switch rootCause {
        case .rateLimited(let wait), .server(.maintenance(let wait)): wait
        default: nil
        }
    }

    /// The failure that led to this one, or else this error itself.
    public var rootCause: AppError {
        switch self {
        case .outcomeUnknown(let cause): cause.rootCause
        case .addOn(let error): error.base.cause?.rootCause ?? self
        default: self
        }
    }
}

/// Carries a typed failure across a task, a group or a stream, each of which would erase its type.
public func capture<Value>(
    isolation: isolated (any Actor)? = #isolation, _ work: () async throws(AppError) -> Value
) async -> Result<Value, AppError> {
    do { return .success(try await work()) } catch { return .failure(error) }
}
