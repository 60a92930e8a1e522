import Domain

/// Profiles, from the server. The user's own is also noted in the sign-in, for `whoami` offline.
struct RemoteUsers: UserRepository {
    let api: API
    let session: SessionFiles

    func user(withID id: String) async throws(AppError) -> User {
        guard let endpoint = api.backend.user(withID: id) else { throw .unsupported(.publicProfiles) }
        return try await api.send(endpoint, to: .read(.user(id)))
    }

    func profile() async throws(AppError) -> User {
        remembering(try await api.send(api.backend.profile, to: .read()))
    }

    func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        guard let endpoint = api.backend.updateProfile(name: name, bio: bio) else { throw .unsupported(.bio) }
        return remembering(try await api.send(endpoint, to: .write()))
    }

    /// The server's answer stands even if it cannot be noted: the older note is shown with its age.
    private func remembering(_ user: User) -> User {
        try? session.update(user)
        return user
    }
}
