/// An account for which records and writes are stored. Its `logout()` never discards an unsent write.
public protocol OfflineAccountUseCase: AccountUseCase {
    /// Signs out, and removes what is stored for the account.
    /// - Returns: Whether the server ended the sign-in too.
    /// - Throws: `conflict` if there are unsent writes that are not to be discarded, or `storage`.
    func logout(discardingUnsent: Bool) async throws(AppError) -> Bool
}

/// The app's own use case, with a logout that also erases.
public struct DefaultOfflineAccountUseCase: OfflineAccountUseCase {
    private let auth: any AuthRepository
    private let data: any LocalData
    private var plain: DefaultAccountUseCase { DefaultAccountUseCase(auth: auth) }

    /// `data` is what a logout erases.
    public init(auth: any AuthRepository, data: any LocalData) {
        self.auth = auth
        self.data = data
    }

    /// Throws `conflict` if any write is unsent, and the user then stays signed in.
    public func logout() async throws(AppError) -> Bool { try await logout(discardingUnsent: false) }

    /// Erases and forgets the sign-in first, and only then tells the server.
    public func logout(discardingUnsent: Bool) async throws(AppError) -> Bool {
        let tellServer = try data.erase(discardingUnsent: discardingUnsent, then: auth.forgetSignIn)
        return await tellServer()
    }

    /// What the server can do, as `DefaultAccountUseCase` reports it.
    public var capabilities: Set<Capability> { plain.capabilities }

    /// The session, as `DefaultAccountUseCase` reports it.
    public func session() throws(AppError) -> Session { try plain.session() }
    /// A stream that yields when the session changes.
    public func sessionChanges() -> AsyncStream<Void> { plain.sessionChanges() }

    /// Registers as `DefaultAccountUseCase` does. It never queues.
    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try await plain.register(email: email, name: name, password: password, repeated: repeated)
    }

    /// Changes it as `DefaultAccountUseCase` does. It never queues.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try await plain.changePassword(from: current, to: new, repeated: repeated)
    }
}
