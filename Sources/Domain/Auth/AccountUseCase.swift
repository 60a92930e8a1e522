/// Follows the sign-in, opens an account, changes its password, and leaves it.
public protocol AccountUseCase: Sendable {
    var capabilities: Set<Capability> { get }
    /// - Returns: What is stored. No request is made.
    /// - Throws: `storage`.
    func session() throws(AppError) -> Session
    /// - Returns: A stream that yields when the session changes in this process.
    func sessionChanges() -> AsyncStream<Void>
    /// - Returns: The new account, which is signed in from now on.
    /// - Throws: `invalidInput`, `unsupported`, `outcomeUnknown` or an outage.
    func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError) -> Account
    /// - Throws: `invalidInput`, `unsupported`, `outcomeUnknown` or an outage.
    func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError)
    /// - Returns: Whether the server ended the sign-in too. On this machine it has ended either way.
    /// - Throws: `storage`.
    func logout() async throws(AppError) -> Bool
}

/// Validates before any request.
public struct DefaultAccountUseCase: AccountUseCase {
    private let auth: any AuthRepository
    /// `auth` decides which server it is for.
    public init(auth: any AuthRepository) { self.auth = auth }

    /// What the server can do, as the repository tells it.
    public var capabilities: Set<Capability> { auth.capabilities }

    /// What is stored. No request is made.
    public func session() throws(AppError) -> Session { try auth.session() }
    /// Yields when the session changes in this process.
    public func sessionChanges() -> AsyncStream<Void> { auth.sessionChanges() }

    /// Trims the email and the name. The password needs at least 8 code points.
    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try validate { form in
            form.email(email.trimmed)
            form.userName(name.trimmed)
            form.newPassword(password, repeated: repeated)
        }
        return try await auth.register(email: email.trimmed, name: name.trimmed, password: password)
    }

    /// The new password needs at least 8 code points. The current one only must not be empty.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try validate { form in
            form.require(!current.revealed.isEmpty, "current_password", else: .required)
            form.newPassword(new, repeated: repeated)
        }
        try await auth.changePassword(from: current, to: new)
    }

    /// Forgets the sign-in here first, then tells the server. Returns whether the server ended it too.
    public func logout() async throws(AppError) -> Bool {
        let tellServer = try auth.forgetSignIn()
        return await tellServer()
    }
}

extension Validation {
    fileprivate mutating func newPassword(_ password: Password, repeated: Password) {
        let minimum = 8
        require(password.revealed.unicodeScalars.count >= minimum, "password", else: .tooShort(minimum: minimum))
        require(password == repeated, "repeat", else: .doesNotMatch)
    }
}
