/// Shows and edits profiles.
public protocol UserUseCase: Sendable {
    func user(withID id: String) async throws(AppError) -> User
    func profile(_ policy: OfflinePolicy, preview: Preview<User>) async throws(AppError) -> Snapshot<User>
    func editProfile(name: String?, bio: String?) async throws(AppError) -> User
}

/// Validates, then asks the server. Offline, the user's own profile comes from the sign-in.
public struct ValidatingUsers: UserUseCase {
    private let users: any UserRepository
    private let auth: any AuthRepository

    public init(users: any UserRepository, auth: any AuthRepository) {
        self.users = users
        self.auth = auth
    }

    public func user(withID id: String) async throws(AppError) -> User {
        try validate { $0.id(id) }
        do { return try await users.user(withID: id) } catch { throw error.noted() }
    }

    public func profile(_ policy: OfflinePolicy, preview: Preview<User>) async throws(AppError) -> Snapshot<User> {
        do {
            return try await policy.read(stored: storedProfile, preview: preview) { () async throws(AppError) in
                Snapshot(try await users.profile())
            }
        } catch { throw error.noted() }
    }

    public func editProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try validate { form in
            if let name { form.name(name.trimmed) }
            if let bio { form.limit(bio, .bio, to: Limits.description) }
        }
        do { return try await users.updateProfile(name: name?.trimmed, bio: bio) } catch { throw error.noted() }
    }

    private func storedProfile() throws(AppError) -> Snapshot<User> {
        guard let account = try auth.account() else { throw .unauthorized(.notSignedIn) }
        return Snapshot(account.user, from: .storedCopy(asOf: account.storedAt, isComplete: true))
    }
}
