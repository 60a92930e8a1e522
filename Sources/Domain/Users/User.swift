/// A profile. Another user's has no email.
public struct User: Equatable, Sendable {
    /// Opaque text from the server.
    public let id: String
    /// The name to show, which need not be the one that signs in.
    public let name: String
    /// Nil in another user's profile, or if the server gives none.
    public let email: String?
    /// What the user has written about themselves. Nil if the server gives none.
    public let bio: String?
    /// Where the user's picture is. Nil if there is none.
    public let avatarURL: String?
    /// False also where the server does not say.
    public let isPremium: Bool
    /// When the account was opened.
    public let registeredAt: Timestamp

    /// Checks nothing, since the values are the server's.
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

    /// Changes with either field that the user can edit.
    public var checksum: Int { [name, bio ?? ""].checksum }
}

/// The profiles on a server. Any request may throw `unauthorized` or an outage.
public protocol UserRepository: Sendable {
    /// - Returns: That user's profile.
    /// - Throws: `notFound`, or `unsupported` if the server shows no other users.
    func user(withID id: String) async throws(AppError) -> User
    /// - Returns: The profile of whoever is signed in.
    func profile() async throws(AppError) -> Snapshot<User>
    /// - Returns: A profile to show while `profile()` is under way, if there is one.
    func cachedProfile() -> Snapshot<User>?
    /// A nil field is left as it is.
    /// - Returns: The profile as it was saved.
    /// - Throws: `invalidInput`, `unsupported` or `outcomeUnknown`.
    func updateProfile(name: String?, bio: String?) async throws(AppError) -> User
}
