package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// Signs in with an access token and a refresh token. The tokens are never passed to the layers above Data.
package struct RemoteAuthRepository: AuthRepository {
    private let api: APIClient
    private let endpoints: any AuthEndpoints
    private let method: any SignInMethod
    private let files: SessionFiles
    private let refresher: TokenRefresher
    private let cacheFolder: String?

    /// Signing out removes `cacheFolder`.
    package init(
        api: APIClient, endpoints: any AuthEndpoints, method: any SignInMethod, files: SessionFiles,
        refresher: TokenRefresher, cacheFolder: String? = nil
    ) {
        self.cacheFolder = cacheFolder
        self.api = api
        self.endpoints = endpoints
        self.method = method
        self.files = files
        self.refresher = refresher
    }

    /// The capabilities that the backend declares, plus the ones that its endpoints imply. The set is empty with any
    /// sign-in method other than `PasswordSignIn`, because the backend then does not manage passwords.
    package var capabilities: Set<Capability> {
        guard method is PasswordSignIn else { return [] }
        var capabilities = endpoints.capabilities
        let placeholder = Password("")
        if endpoints.register(email: "", name: "", password: placeholder) != nil { capabilities.insert(.registration) }
        if endpoints.changePassword(from: placeholder, to: placeholder) != nil { capabilities.insert(.passwordChange) }
        return capabilities
    }

    package func session() throws(AppError) -> Session { try storing(files.session) }
    package func sessionChanges() -> AsyncStream<Void> { files.changes.listen() }

    package func login(name: String, password: Password) async throws(AppError) -> Account {
        guard method is PasswordSignIn else { throw .unsupported(.named("signing in with a password")) }
        let tokens = try await api.send(endpoints.login(name: name, password: password), to: .login)
        return try await begin(as: name, with: tokens)
    }

    package func register(email: String, name: String, password: Password) async throws(AppError) -> Account {
        guard capabilities.contains(.registration),
            let endpoint = endpoints.register(email: email, name: name, password: password)
        else {
            throw .unsupported(.registration)
        }
        let tokens = try await api.send(endpoint, to: .write())
        // The account now exists. If signing in fails, the error must not suggest that nothing was saved.
        do {
            guard let tokens else { return try await login(name: email, password: password) }
            return try await begin(as: email, with: tokens)
        } catch {
            let showsAccountExists = error == .unauthorized(.notVerified) || error == .unauthorized(.needsSecondFactor)
            throw showsAccountExists ? error : .outcomeUnknown(cause: error)
        }
    }

    package func changePassword(from current: Password, to new: Password) async throws(AppError) {
        guard let endpoint = endpoints.changePassword(from: current, to: new) else {
            throw .unsupported(.passwordChange)
        }
        let status = try await api.send(endpoint.withReply, to: .write()).reply.status
        if endpoints.newPasswordEndsSignIn, let account = try session().account {
            do { _ = try await login(name: account.loginName, password: new) } catch {
                throw .outcomeUnknown(cause: error)
            }
            return
        }
        guard status != 204 else { return }
        // A Wi-Fi login page can answer 200 to any request. Trust the reply only if the profile can be fetched too.
        do { _ = try await api.send(endpoints.profile, to: .read()) } catch {
            throw .outcomeUnknown(cause: .server(.intercepted))
        }
    }

    package func forgetSignIn() throws(AppError) -> @Sendable () async -> Bool {
        // Signing out must work even if the keyring is locked. The returned function then returns false, so the user
        // learns that the server was not told.
        let tokens = try? files.tokens()
        try storing { () throws(StorageError) in try cacheFolder.map(Files.remove) }
        try storing(files.end)
        refresher.forget()
        // A read may have saved its reply between the two steps above.
        try? cacheFolder.map(Files.remove)
        return {
            guard let tokens else { return false }
            return await method.revoke(tokens)
        }
    }

    /// Stores a new sign-in. The profile is fetched first, because the tokens are stored with the account's id.
    package func begin(as name: String?, with tokens: Tokens) async throws(AppError) -> Account {
        let user = try await api.send(endpoints.profile.bearing(tokens.access), to: .read())
        let account = Account(loginName: name ?? user.email ?? user.name, user: user, storedAt: .now)
        try storing { () throws(StorageError) in try files.begin(account, tokens: tokens) }
        refresher.forget()
        return account
    }
}
