package import StrataDomain
package import StrataEndpoints
import StrataInfrastructure

/// Reads and updates profiles on the server. The user's own profile is also saved with the stored sign-in.
package struct RemoteUserRepository: UserRepository {
    private let api: APIClient
    private let endpoints: any UserEndpoints
    private let session: SessionFiles

    package init(api: APIClient, endpoints: any UserEndpoints, session: SessionFiles) {
        self.api = api
        self.endpoints = endpoints
        self.session = session

    }

    package func user(withID id: String) async throws(AppError) -> User {
        guard let endpoint = endpoints.user(withID: id) else { throw .unsupported(.publicProfiles) }
        return try await api.send(endpoint, to: .read(.user(id)))
    }

    package func profile() async throws(AppError) -> Snapshot<User> {
        Snapshot(cache(try await api.send(endpoints.profile, to: .read())))
    }

    package func cachedProfile() -> Snapshot<User>? { nil }

    package func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        guard let endpoint = endpoints.updateProfile(name: name, bio: bio) else {
            throw .unsupported(bio == nil ? .named("editing a profile") : .bio)
        }
        return cache(try await api.send(endpoint, to: .write()))
    }

    /// Saves the profile with the sign-in. A storage error is ignored, because the server's answer is still valid.
    private func cache(_ user: User) -> User {
        try? session.update(user)
        return user
    }
}
