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
    /// Signs out, and removes what is stored for the account.
    /// - Returns: Whether the server ended the sign-in too.
    /// - Throws: `conflict` if there are unsent writes that are not to be discarded, or `storage`.
    func logout(discardingUnsent: Bool) async throws(AppError) -> Bool
}

/// What is kept on this machine for one account, or for all the accounts of one server. Each method throws `storage`.
public protocol LocalData: Sendable {
    /// Runs `work` while no task or process can add a write.
    /// - Returns: What `work` returns.
    func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value
    /// - Returns: The number of writes that the server has not confirmed.
    func unsentCount() throws(AppError) -> Int
    func erase() throws(AppError)
}

extension LocalData {
    /// Erases, and runs `more` before any writer can go on. An unsent write is never dropped unasked.
    func erase<Value>(discardingUnsent: Bool, then more: () throws(AppError) -> Value) throws(AppError) -> Value {
        try withoutWriters { () throws(AppError) in
            let unsent = discardingUnsent ? 0 : try unsentCount()
            guard unsent == 0 else { throw .conflict(.unsentWrites(unsent)) }
            try erase()
            return try more()
        }
    }
}

/// Validates before any request.
public struct DefaultAccountUseCase: AccountUseCase {
    private let auth: any AuthRepository
    private let data: any LocalData

    public init(auth: any AuthRepository, data: any LocalData) {
        self.auth = auth
        self.data = data
    }

    public var capabilities: Set<Capability> { auth.capabilities }

    public func session() throws(AppError) -> Session { try auth.session() }
    public func sessionChanges() -> AsyncStream<Void> { auth.sessionChanges() }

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

    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try validate { form in
            form.require(!current.revealed.isEmpty, "current_password", else: .required)
            form.newPassword(new, repeated: repeated)
        }
        try await auth.changePassword(from: current, to: new)
    }

    public func logout(discardingUnsent: Bool) async throws(AppError) -> Bool {
        let tellServer = try data.erase(discardingUnsent: discardingUnsent, then: auth.forgetSignIn)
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
