public import Domain
import Synchronization

extension Account {
    public static let sample = Account(
        loginName: "demo@example.com", user: .sample, storedAt: Timestamp(microseconds: 0))
}

/// Knows one account, whose password is "right". It can stand in for the repository or for either use case.
public final class FakeAuth: AuthRepository, LoginUseCase, AccountUseCase {
    public let behaviour = Behaviour()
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
    public func sessionChanges() -> AsyncStream<Void> { changes.listen() }

    public func set(_ session: Session) {
        current.withLock { $0 = session }
        changes.send()
    }

    public func errors(name: String, password: Password) -> [FieldError] {
        name.isEmpty ? [FieldError("email", .required)] : []
    }

    public func login(name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("login \(name)")
        guard password.revealed == "right" else { throw .invalidCredentials }
        set(.signedIn(.sample, isInKeyring: false))
        return .sample
    }

    public func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        try await behaviour.perform("register \(email)")
        return .sample
    }

    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try await register(email: email, name: name, password: password)
    }

    public func changePassword(from current: Password, to new: Password) async throws(AppError) {
        try await behaviour.perform("password")
    }

    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try await changePassword(from: current, to: new)
    }

    public func forgetSignIn() -> @Sendable () async -> Bool {
        set(.signedOut)
        return { true }
    }

    public func logout() async throws(AppError) -> Bool {
        try await behaviour.perform("logout")
        return await forgetSignIn()()
    }
}
