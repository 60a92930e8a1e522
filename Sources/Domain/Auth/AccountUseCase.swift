/// Reads and observes the session, registers an account, changes the password, and signs out.
public protocol AccountUseCase: Sendable {
    var capabilities: Set<Capability> { get }
    /// - Returns: The stored session. No request is sent.
    /// - Throws: `storage`.
    func session() throws(AppError) -> Session
    /// - Returns: A stream that yields when the session changes in this process.
    func sessionChanges() -> AsyncStream<Void>
    /// - Returns: The new account, which is signed in from now on.
    /// - Throws: `invalidInput`, `unsupported`, `outcomeUnknown` or an outage error (see `AppError.isOutage`).
    func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError) -> Account
    /// - Throws: `invalidInput`, `unsupported`, `outcomeUnknown` or an outage error.
    func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError)
    /// - Returns: Whether the server also ended the sign-in. The user is signed out on this device in both cases.
    /// - Throws: `storage`.
    func logout() async throws(AppError) -> Bool
}

/// Validates the input before any request is sent, and then calls the repository.
public struct DefaultAccountUseCase: AccountUseCase {
    private let auth: any AuthRepository
    public init(auth: any AuthRepository) { self.auth = auth }

    public var capabilities: Set<Capability> { auth.capabilities }

    public func session() throws(AppError) -> Session { try auth.session() }
    public func sessionChanges() -> AsyncStream<Void> { auth.sessionChanges() }

    /// Trims the email address and the name. The password needs at least 8 Unicode code points.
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

    /// The new password needs at least 8 Unicode code points. The current password only has to be non-empty.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try validate { form in
            form.require(!current.revealed.isEmpty, "current_password", else: .required)
            form.newPassword(new, repeated: repeated)
        }
        try await auth.changePassword(from: current, to: new)
    }

    /// Signs out on this device first, so that signing out also works when the server is unreachable.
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
