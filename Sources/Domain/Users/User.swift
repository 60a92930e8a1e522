/// A user's profile.
public struct User: Equatable, Sendable {
    /// An opaque id from the server.
    public let id: String
    /// The display name, which can differ from the name that the user signs in with.
    public let name: String
    /// Nil in another user's profile, or if the server sends no email address.
    public let email: String?
    public let bio: String?
    public let avatarURL: String?
    /// Also false if the server does not send this value.
    public let isPremium: Bool
    public let registeredAt: Timestamp

    public init(
        id: String, name: String, email: String?, bio: String?, avatarURL: String?, isPremium: Bool,
        registeredAt: Timestamp
    ) {
        self.id = id
        self.name = name
        self.email = email
        self.bio = bio
        self.avatarURL = avatarURL
        self.isPremium = isPremium
        self.registeredAt = registeredAt
    }

    /// A checksum of the editable fields, used to detect that the profile has changed.
    public var checksum: Int { [name, bio ?? ""].checksum }
}

/// Reads and updates profiles. Any request may throw `unauthorized` or an outage error (see `AppError.isOutage`).
public protocol UserRepository: Sendable {
    /// - Throws: `notFound`, or `unsupported` if the server has no public profiles.
    func user(withID id: String) async throws(AppError) -> User
    /// - Returns: The profile of the signed-in user.
    func profile() async throws(AppError) -> Snapshot<User>
    /// - Returns: A cached profile to show while `profile()` is loading, or nil.
    func cachedProfile() -> Snapshot<User>?
    /// Pass nil to leave a field unchanged.
    /// - Returns: The saved profile.
    /// - Throws: `invalidInput`, `unsupported` or `outcomeUnknown`.
    func updateProfile(name: String?, bio: String?) async throws(AppError) -> User
}
