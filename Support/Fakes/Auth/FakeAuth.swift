public import StrataDomain
import Synchronization

extension Account {
    /// The account of `User.sample`. The login name is demo@example.com.
    public static let sample = Account(
        loginName: "demo@example.com", user: .sample, storedAt: Timestamp(microseconds: 0))
}

/// A fake with one account, whose password is "right". Use it as the auth repository, or as either use case.
public final class FakeAuth: AuthRepository, LoginUseCase, AccountUseCase {
    /// Records each call that would send a request, and can pause the call or make it fail.
    public let behaviour = Behaviour()
    /// The capabilities that the fake reports. No call fails because a capability is missing.
    public let capabilities: Set<Capability>
    private let current: Mutex<Session>
    private let changes = Broadcast()

    public init(
        session: Session = .signedOut, capabilities: Set<Capability> = [.emailSignIn, .registration, .passwordChange]
    ) {
        current = Mutex(session)
        self.capabilities = capabilities
    }

    public var needsEmail: Bool { capabilities.contains(.emailSignIn) }

    public func session() -> Session { current.withLock { $0 } }
    /// Yields each time that the session is set, even if the value is the same.
    public func sessionChanges() -> AsyncStream<Void> { changes.listen() }

    /// Simulates an outside change, such as the server ending the sign-in.
    public func set(_ session: Session) {
        current.withLock { $0 = session }
        changes.send()
    }

    /// Only checks that the name is not empty. The error is reported for the field "email".
    public func errors(name: String, password: Password) -> [FieldError] {
        name.isEmpty ? [FieldError("email", .required)] : []
    }

    /// Signs in to the sample account with any name. Any password except "right" throws `invalidCredentials`.
    public func login(name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("login \(name)")
        guard password.revealed == "right" else { throw .invalidCredentials }
        set(.signedIn(.sample, isInKeyring: false))
        return .sample
    }

    /// Returns the sample account, and does not change the session.
    public func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("register \(email)")
        return .sample
    }

    /// Calls the other `register` method, without comparing the two passwords.
    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try await register(email: email, name: name, password: password)
    }

    /// Does not check or change any password, so "right" still works afterwards.
    public func changePassword(from current: Password, to new: Password) async throws(AppError) {
        try await behaviour.perform("password")
    }

    /// Calls the other `changePassword` method, without comparing `new` with `repeated`.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try await changePassword(from: current, to: new)
    }

    /// Signs out immediately. The returned function always reports that the server was told.
    public func forgetSignIn() -> @Sendable () async -> Bool {
        set(.signedOut)
        return { true }
    }

    /// Signs out and returns true. If `behaviour` makes the call fail, the session does not change.
    public func logout() async throws(AppError) -> Bool {
        try await behaviour.perform("logout")
        return await forgetSignIn()()
    }
}
