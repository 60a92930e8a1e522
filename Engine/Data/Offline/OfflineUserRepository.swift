package import EngineDomain
package import StrataData
package import StrataDomain

/// Falls back to the profile that is stored with the sign-in, when the offline mode allows.
package struct OfflineUserRepository: UserRepository {
    private let remote: any UserRepository
    private let session: SessionFiles
    private let mode: OfflineMode

    package init(_ remote: any UserRepository, session: SessionFiles, mode: OfflineMode) {
        self.remote = remote
        self.session = session
        self.mode = mode
    }

    package func profile() async throws(AppError) -> Snapshot<User> {
        mode == .always ? try storedProfile() : try await remote.profile()
    }

    package func cachedProfile() -> Snapshot<User>? { mode == .whenUnreachable ? try? storedProfile() : nil }

    package func user(withID id: String) async throws(AppError) -> User { try await remote.user(withID: id) }

    package func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await remote.updateProfile(name: name, bio: bio)
    }

    private func storedProfile() throws(AppError) -> Snapshot<User> {
        guard let account = try storing(session.account) else { throw .unauthorized(.notSignedIn) }
        return Snapshot(account.user, from: .storedCopy(asOf: account.storedAt, isComplete: true))
    }
}
