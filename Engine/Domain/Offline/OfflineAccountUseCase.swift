/// An account for which records and writes are stored. Its `logout()` never discards an unsent write.
public protocol OfflineAccountUseCase: AccountUseCase {
    /// Signs out, and removes what is stored for the account.
    /// - Returns: Whether the server ended the sign-in too.
    /// - Throws: `EngineError.unsentWrites` if there are unsent writes and `discardingUnsent` is false, or `storage`.
    func logout(discardingUnsent: Bool) async throws(AppError) -> Bool
}

/// Wraps `DefaultAccountUseCase`, and makes logout also erase the account's local data.
public struct DefaultOfflineAccountUseCase: OfflineAccountUseCase {
    private let auth: any AuthRepository
    private let data: any LocalData
    private var plain: DefaultAccountUseCase { DefaultAccountUseCase(auth: auth) }

    /// `data` is what a logout erases.
    public init(auth: any AuthRepository, data: any LocalData) {
        self.auth = auth
        self.data = data
    }

    /// Throws `EngineError.unsentWrites` if any write is unsent, and the user then stays signed in.
    public func logout() async throws(AppError) -> Bool { try await logout(discardingUnsent: false) }

    /// Erases the local data and forgets the sign-in first, and only then tells the server.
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

    /// Registers as `DefaultAccountUseCase` does. The request is never queued in the outbox.
    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try await plain.register(email: email, name: name, password: password, repeated: repeated)
    }

    /// Changes the password as `DefaultAccountUseCase` does. The request is never queued in the outbox.
    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try await plain.changePassword(from: current, to: new, repeated: repeated)
    }
}
