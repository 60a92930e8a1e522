public import StrataDomain
import Synchronization

extension Account {
    /// The account of `User.sample`, which signs in as demo@example.com.
    public static let sample = Account(
        loginName: "demo@example.com", user: .sample, storedAt: Timestamp(microseconds: 0))
}

/// Knows one account, whose password is "right". It can stand in for the repository or for either use case.
public final class FakeAuth: AuthRepository, LoginUseCase, AccountUseCase {
    /// Holds or fails each call that would make a request, and lists them.
    public let behaviour = Behaviour()
    /// What it claims to support. No call is refused for lack of one.
    public let capabilities: Set<Capability>
    private let current: Mutex<Session>
    private let changes = Broadcast()

    /// By default no one is signed in, and it has sign-in by email, registration and changes of password.
    public init(
        session: Session = .signedOut, capabilities: Set<Capability> = [.emailSignIn, .registration, .passwordChange]
    ) {
        current = Mutex(session)
        self.capabilities = capabilities
    }

    /// Whether its capabilities have `emailSignIn`.
    public var needsEmail: Bool { capabilities.contains(.emailSignIn) }

    /// The session that was set last. It never fails.
    public func session() -> Session { current.withLock { $0 } }
    /// Yields whenever the session is set, even to the same one.
    public func sessionChanges() -> AsyncStream<Void> { changes.listen() }

    /// Plays a change from elsewhere, such as a sign-in that has ended.
    public func set(_ session: Session) {
        current.withLock { $0 = session }
        changes.send()
    }

    /// Finds only an empty name, which it reports for the field "email".
    public func errors(name: String, password: Password) -> [FieldError] {
        name.isEmpty ? [FieldError("email", .required)] : []
    }

    /// Signs the sample account in, whatever the name. Any password but "right" throws `invalidCredentials`.
    public func login(name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("login \(name)")
        guard password.revealed == "right" else { throw .invalidCredentials }
        set(.signedIn(.sample, isInKeyring: false))
        return .sample
    }

    /// Returns the sample account, and leaves the session as it is.
    public func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("register \(email)")
        return .sample
    }

    /// As the other `register`. It does not compare the two passwords.
    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try await register(email: email, name: name, password: password)
    }

    /// Checks neither password and changes nothing, so "right" still signs in.
    public func changePassword(from current: Password, to new: Password) async throws(AppError) {
        try await behaviour.perform("password")
    }

    /// As the other `changePassword`. It does not compare `new` with `repeated`.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try await changePassword(from: current, to: new)
    }

    /// Signs out at once. The function that it returns always says that the server was told.
    public func forgetSignIn() -> @Sendable () async -> Bool {
        set(.signedOut)
        return { true }
    }

    /// Signs out and returns true. If `behaviour` fails it, the session stays.
    public func logout() async throws(AppError) -> Bool {
        try await behaviour.perform("logout")
        return await forgetSignIn()()
    }
}
