package import Domain
package import Infrastructure

/// How a backend shows profiles. An endpoint that it lacks is nil, which is the default.
package protocol UserEndpoints: Backend {
    /// The profile of whoever the token belongs to.
    var profile: Endpoint<User> { get }
    func updateProfile(name: String?, bio: String?) -> Endpoint<User>?
    func user(withID id: String) -> Endpoint<User>?
}

extension UserEndpoints {
    package func updateProfile(name: String?, bio: String?) -> Endpoint<User>? { nil }
    package func user(withID id: String) -> Endpoint<User>? { nil }
}

/// Profiles, from the server. The user's own is also kept with the sign-in, where the offline mode lets it stand in.
package struct RemoteUserRepository: UserRepository {
    private let api: APIClient
    private let endpoints: any UserEndpoints
    private let session: SessionFiles
    private let mode: OfflineMode

    package init(api: APIClient, endpoints: any UserEndpoints, session: SessionFiles, mode: OfflineMode) {
        self.api = api
        self.endpoints = endpoints
        self.session = session
        self.mode = mode
    }

    package func user(withID id: String) async throws(AppError) -> User {
        guard let endpoint = endpoints.user(withID: id) else { throw .unsupported(.publicProfiles) }
        return try await api.send(endpoint, to: .read(.user(id)))
    }

    package func profile() async throws(AppError) -> Snapshot<User> {
        if mode == .always { return try storedProfile() }
        return Snapshot(cache(try await api.send(endpoints.profile, to: .read())))
    }

    package func cachedProfile() -> Snapshot<User>? { mode == .whenUnreachable ? try? storedProfile() : nil }

    package func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        guard let endpoint = endpoints.updateProfile(name: name, bio: bio) else {
            throw .unsupported(bio == nil ? .named("editing a profile") : .bio)
        }
        return cache(try await api.send(endpoint, to: .write()))
    }

    private func storedProfile() throws(AppError) -> Snapshot<User> {
        guard let account = try storing(session.account) else { throw .unauthorized(.notSignedIn) }
        return Snapshot(account.user, from: .storedCopy(asOf: account.storedAt, isComplete: true))
    }

    /// The server's answer stands even if it cannot be stored: the older profile is shown with its age.
    private func cache(_ user: User) -> User {
        try? session.update(user)
        return user
    }
}
