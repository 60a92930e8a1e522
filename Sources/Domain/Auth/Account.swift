/// A password. Printing, logging or dumping it shows nothing; `revealed` is the only way to its text.
public struct Password: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    public let revealed: String

    public init(_ text: String) { revealed = text }

    public var description: String { "<password>" }
    public var customMirror: Mirror { Mirror(self, children: []) }
}

/// Who is signed in to a server. Tokens stay in Data.
public struct Account: Equatable, Sendable {
    /// The email or username that signs in.
    public let loginName: String
    /// The profile as the server last sent it.
    public var user: User
    public var storedAt: Timestamp

    public init(loginName: String, user: User, storedAt: Timestamp) {
        self.loginName = loginName
        self.user = user
        self.storedAt = storedAt
    }
}

/// Where the tokens of a sign-in are kept.
public enum TokenPlace: Sendable {
    case keyring, file
}

/// Starts and ends the sign-in to one server.
public protocol AuthRepository: Sendable {
    /// The last account to sign in. It outlives a sign-in that the server ended, but not a logout.
    func account() throws(AppError) -> Account?
    /// Nil when there are no tokens.
    func tokenPlace() throws(AppError) -> TokenPlace?
    func login(name: String, password: Password) async throws(AppError) -> Account
    func register(email: String, name: String, password: Password) async throws(AppError) -> Account
    func changePassword(from current: Password, to new: Password) async throws(AppError)
    /// Forgets the sign-in here. The function that it returns tells the server, and says whether that worked.
    func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool
}
