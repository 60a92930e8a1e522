import Domain
import Infrastructure

/// Signs in with a pair of tokens, and keeps them out of the layers above.
struct TokenAuth: AuthRepository {
    let api: API
    let session: SessionFiles
    let refresher: TokenRefresher

    func account() throws(AppError) -> Account? { try storing(session.account) }

    func tokenPlace() throws(AppError) -> TokenPlace? {
        try storing(session.tokenPlace).map { $0 == .keyring ? .keyring : .file }
    }

    func login(name: String, password: Password) async throws(AppError) -> Account {
        try await begin(
            as: name, with: try await api.send(api.backend.login(name: name, password: password), to: .login))
    }

    func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        guard let endpoint = api.backend.register(email: email, name: name, password: password) else {
            throw .unsupported(.registration)
        }
        let tokens = try await api.send(endpoint, to: .write())
        // The account exists by now, so this must not read as "nothing happened".
        do { return try await begin(as: email, with: tokens) } catch { throw .outcomeUnknown(cause: error) }
    }

    func changePassword(from current: Password, to new: Password) async throws(AppError) {
        guard let endpoint = api.backend.changePassword(from: current, to: new) else {
            throw .unsupported(.passwordChange)
        }
        try await api.sendExpectingNoContent(endpoint, to: .write())
    }

    func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool {
        // A locked keyring must not keep anyone signed in. The result tells the user that the server was not told.
        let tokens = try? session.tokens()
        try storing(session.end)
        refresher.forget()
        return {
            guard let endpoint = tokens.flatMap(api.backend.logout) else { return false }
            return (try? await api.send(endpoint, to: .write())) != nil
        }
    }

    /// The profile comes first, because the stored copy and the outbox belong to the account's id.
    private func begin(as name: String, with tokens: Tokens) async throws(AppError) -> Account {
        let user = try await api.send(api.backend.profile, to: .read(), bearing: tokens.access)
        let account = Account(loginName: name, user: user, storedAt: .now)
        try storing { () throws(StorageError) in try session.begin(account, tokens: tokens) }
        refresher.forget()
        return account
    }
}
