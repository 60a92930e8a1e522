/// Who has signed in to a server. Tokens stay in Data.
public struct Account: Equatable, Sendable {
    /// The email or username that signs in.
    public let loginName: String
    /// The profile as the server last sent it.
    public var user: User
    /// When `user` was stored, by this machine's clock.
    public var storedAt: Timestamp

    /// Data makes one at a sign-in, and when it reads the stored one.
    public init(loginName: String, user: User, storedAt: Timestamp) {
        self.loginName = loginName
        self.user = user
        self.storedAt = storedAt
    }
}

/// How the sign-in to one server stands.
public enum Session: Equatable, Sendable {
    case signedOut
    case signedIn(Account, isInKeyring: Bool)
    /// The server ended it. What is stored for the account stays.
    case ended(Account)

    /// Nil only when signed out: a sign-in that has ended still has its account.
    public var account: Account? {
        switch self {
        case .signedOut: nil
        case .signedIn(let account, _), .ended(let account): account
        }
    }
}

/// Starts and ends the sign-in to one server. Any request may throw an outage, such as `networkUnavailable`.
public protocol AuthRepository: Sendable {
    var capabilities: Set<Capability> { get }
    /// - Returns: What is stored. No request is made.
    /// - Throws: `storage`.
    func session() throws(AppError) -> Session
    /// - Returns: A stream that yields when this process begins or ends a sign-in, or finds that one has ended.
    func sessionChanges() -> AsyncStream<Void>
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `invalidCredentials`.
    func login(name: String, password: Password) async throws(AppError) -> Account
    /// - Returns: The new account, which is signed in from now on.
    /// - Throws: `invalidInput`, `unsupported`, or `outcomeUnknown` if the account may exist.
    func register(email: String, name: String, password: Password) async throws(AppError) -> Account
    /// - Throws: `invalidInput`, `unsupported`, or `outcomeUnknown` if it may have changed.
    func changePassword(from current: Password, to new: Password) async throws(AppError)
    /// Forgets the sign-in on this machine.
    /// - Returns: A function that tells the server, and says whether that worked.
    /// - Throws: `storage`.
    func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool
}
