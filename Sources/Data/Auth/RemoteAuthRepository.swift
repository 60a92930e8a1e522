package import Domain
package import Infrastructure

/// How a backend signs in. An endpoint that it lacks is nil, which is the default.
package protocol AuthEndpoints: UserEndpoints {
    func login(name: String, password: Password) -> Endpoint<Tokens>
    func refresh(_ tokens: Tokens) -> Endpoint<Tokens>
    func logout(_ tokens: Tokens) -> Endpoint<Void>?
    func register(email: String, name: String, password: Password) -> Endpoint<Tokens>?
    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>?
}

extension AuthEndpoints {
    package func logout(_ tokens: Tokens) -> Endpoint<Void>? { nil }
    package func register(email: String, name: String, password: Password) -> Endpoint<Tokens>? { nil }
    package func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? { nil }
}

/// Signs in with a pair of tokens, and keeps them out of the layers above.
package struct RemoteAuthRepository: AuthRepository {
    private let api: APIClient
    private let endpoints: any AuthEndpoints
    private let files: SessionFiles
    private let refresher: TokenRefresher

    package init(api: APIClient, endpoints: any AuthEndpoints, files: SessionFiles, refresher: TokenRefresher) {
        self.api = api
        self.endpoints = endpoints
        self.files = files
        self.refresher = refresher
    }

    package var capabilities: Set<Capability> { endpoints.capabilities }

    package func session() throws(AppError) -> Session { try storing(files.session) }
    package func sessionChanges() -> AsyncStream<Void> { files.changes.listen() }

    package func login(name: String, password: Password) async throws(AppError) -> Account {
        let tokens = try await api.send(endpoints.login(name: name, password: password), to: .login)
        return try await begin(as: name, with: tokens)
    }

    package func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        guard let endpoint = endpoints.register(email: email, name: name, password: password) else {
            throw .unsupported(.registration)
        }
        let tokens = try await api.send(endpoint, to: .write())
        // The account exists by now, so this must not read as "nothing happened".
        do { return try await begin(as: email, with: tokens) } catch { throw .outcomeUnknown(cause: error) }
    }

    package func changePassword(from current: Password, to new: Password) async throws(AppError) {
        guard let endpoint = endpoints.changePassword(from: current, to: new) else {
            throw .unsupported(.passwordChange)
        }
        guard try await api.send(endpoint.status, to: .write()) != 204 else { return }
        // A portal can answer 200 to anything, so that is believed only if the profile answers right afterwards.
        do { _ = try await api.send(endpoints.profile, to: .read()) } catch {
            throw .outcomeUnknown(cause: .server(.intercepted))
        }
    }

    package func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool {
        // A locked keyring must not keep anyone signed in. The result tells the user that the server was not told.
        let tokens = try? files.tokens()
        try storing(files.end)
        refresher.forget()
        return {
            guard let endpoint = tokens.flatMap(endpoints.logout) else { return false }
            return (try? await api.send(endpoint, to: .write())) != nil
        }
    }

    /// The profile comes first, because what is stored belongs to the account's id.
    private func begin(as name: String, with tokens: Tokens) async throws(AppError) -> Account {
        let user = try await api.send(endpoints.profile, to: .read(), bearing: tokens.access)
        let account = Account(loginName: name, user: user, storedAt: .now)
        try storing { () throws(StorageError) in try files.begin(account, tokens: tokens) }
        refresher.forget()
        return account
    }
}
