/// Opens an account, changes its password, and leaves it.
public protocol AccountUseCase: Sendable {
    func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError) -> Account
    func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError)
    /// Signs out and removes what is stored for the account. Returns whether the server ended the sign-in too.
    func logout(discardingUnsent: Bool) async throws(AppError) -> Bool
}

/// Everything that is kept on this machine for one account.
public protocol AccountStorage: Sendable {
    func unsentCount() throws(AppError) -> Int
    /// Removes the stored copy, the outbox and the pictures.
    func erase() throws(AppError)
    /// Runs `work` while no task or process can add a write.
    func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value
}

/// Validates before any request, and never drops an unsent write unasked.
public struct GuardedAccount: AccountUseCase {
    private let auth: any AuthRepository
    private let storage: any AccountStorage

    public init(auth: any AuthRepository, storage: any AccountStorage) {
        self.auth = auth
        self.storage = storage
    }

    public func register(email: String, name: String, password: Password, repeated: Password) async throws(AppError)
        -> Account
    {
        try validate { form in
            form.email(email.trimmed)
            form.name(name.trimmed)
            form.newPassword(password, repeated: repeated)
        }
        do {
            return try await auth.register(email: email.trimmed, name: name.trimmed, password: password)
        } catch { throw error.noted() }
    }

    public func changePassword(from current: Password, to new: Password, repeated: Password) async throws(AppError) {
        try validate { form in
            form.require(!current.revealed.isEmpty, .currentPassword, else: .required)
            form.newPassword(new, repeated: repeated)
        }
        do { try await auth.changePassword(from: current, to: new) } catch { throw error.noted() }
    }

    public func logout(discardingUnsent: Bool) async throws(AppError) -> Bool {
        do throws(AppError) {
            let tellServer = try storage.withoutWriters { () throws(AppError) in
                let unsent = discardingUnsent ? 0 : try storage.unsentCount()
                guard unsent == 0 else { throw .conflict(.unsentWrites(unsent)) }
                try storage.erase()
                return try auth.forgetSignIn()
            }
            return await tellServer()
        } catch { throw error.noted() }
    }
}
