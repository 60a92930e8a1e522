/// The user who is signed in to a server. Tokens are not stored here, because they never leave the Data layer.
public struct Account: Equatable, Sendable {
    /// The email address or username that the user signs in with.
    public let loginName: String
    /// The latest profile that the server sent.
    public var user: User
    /// The time when `user` was stored, according to this device's clock.
    public var storedAt: Timestamp

    public init(loginName: String, user: User, storedAt: Timestamp) {
        self.loginName = loginName
        self.user = user
        self.storedAt = storedAt
    }
}

/// The sign-in state for one server.
public enum Session: Equatable, Sendable {
    case signedOut
    case signedIn(Account, isInKeyring: Bool)
    /// The server ended the sign-in. The account's stored data is kept.
    case ended(Account)

    /// Nil only when the user is signed out. An ended sign-in still has its account.
    public var account: Account? {
        switch self {
        case .signedOut: nil
        case .signedIn(let account, _), .ended(let account): account
        }
    }
}

/// Signs the user in to one server, and out again. Any request may throw an outage error (see `AppError.isOutage`),
/// such as `networkUnavailable`.
public protocol AuthRepository: Sendable {
    var capabilities: Set<Capability> { get }
    /// - Returns: The stored session. No request is sent.
    /// - Throws: `storage`.
    func session() throws(AppError) -> Session
    /// - Returns: A stream that yields when this process signs in, signs out, or finds that the sign-in has ended.
    func sessionChanges() -> AsyncStream<Void>
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `invalidCredentials`.
    func login(name: String, password: Password) async throws(AppError) -> Account
    /// - Returns: The new account, which is signed in from now on.
    /// - Throws: `invalidInput`, `unsupported`, or `outcomeUnknown` if the account may exist.
    func register(email: String, name: String, password: Password) async throws(AppError) -> Account
    /// - Throws: `invalidInput`, `unsupported`, or `outcomeUnknown` if the password may have changed.
    func changePassword(from current: Password, to new: Password) async throws(AppError)
    /// Removes the sign-in from this device.
    /// - Returns: A function that asks the server to end the sign-in too, and returns whether that succeeded.
    /// - Throws: `storage`.
    func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool
}
