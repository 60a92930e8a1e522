public import StrataDomain

extension User {
    /// "Demo User", the one user that the fakes know.
    public static let sample = sample(name: "Demo User")

    /// The sample user, with the same id and email, under another name.
    public static func sample(name: String) -> User {
        User(
            id: "1", name: name, email: "demo@example.com", bio: nil, avatarURL: nil, isPremium: false,
            registeredAt: Timestamp(microseconds: 0))
    }
}

/// Knows one user, whose id is 1. It can stand in for the repository or for the use case.
public struct FakeUsers: UserRepository, UserUseCase {
    /// Holds or fails each call that would make a request, and lists them.
    public let behaviour = Behaviour()
    /// What shows while the profile is loading.
    public var cached: Snapshot<User>?

    /// Begins with nothing cached.
    public init() {}

    /// Throws `notFound` for any id but the sample user's.
    public func user(withID id: String) async throws(AppError) -> User {
        try await behaviour.perform("user \(id)")
        guard id == User.sample.id else { throw .notFound(.user(id)) }
        return .sample
    }

    /// The sample user, whatever edits have been made.
    public func profile() async throws(AppError) -> Snapshot<User> { Snapshot(try await user(withID: User.sample.id)) }
    /// Gives `cached`, which is nil until a test sets it.
    public func cachedProfile() -> Snapshot<User>? { cached }
    /// Finds only an empty name.
    public func errors(name: String?, bio: String?) -> [FieldError] {
        name == "" ? [FieldError("name", .required)] : []
    }
    /// As `updateProfile`. It does not validate.
    public func editProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await updateProfile(name: name, bio: bio)
    }

    /// Returns the sample user with the new name, if there is one. Nothing is kept, and `bio` is passed over.
    public func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await behaviour.perform("update \(name ?? "")")
        return name.map(User.sample) ?? .sample
    }
}
