/// A profile. Another user's has no email.
public struct User: Equatable, Sendable {
    public let id: String
    public let name: String
    public let email: String?
    public let bio: String?
    public let avatarURL: String?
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
}

/// The profiles on a server.
public protocol UserRepository: Sendable {
    func user(withID id: String) async throws(AppError) -> User
    func profile() async throws(AppError) -> User
    /// A nil field is left as it is.
    func updateProfile(name: String?, bio: String?) async throws(AppError) -> User
}
