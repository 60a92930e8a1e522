public import Domain

extension User {
    public static let sample = sample(name: "Demo User")

    public static func sample(name: String) -> User {
        User(
            id: "1", name: name, email: "demo@example.com", bio: nil, avatarURL: nil, isPremium: false,
            registeredAt: Timestamp(microseconds: 0))
    }
}

/// Knows one user, whose id is 1. It can stand in for the repository or for the use case.
public struct FakeUsers: UserRepository, UserUseCase {
    public let behaviour = Behaviour()
    public var cached: Snapshot<User>?

    public init() {}

    public func user(withID id: String) async throws(AppError) -> User {
        try await behaviour.perform("user \(id)")
        guard id == User.sample.id else { throw .notFound(.user(id)) }
        return .sample
    }

    public func profile() async throws(AppError) -> Snapshot<User> { Snapshot(try await user(withID: User.sample.id)) }
    public func cachedProfile() -> Snapshot<User>? { cached }
    public func errors(name: String?, bio: String?) -> [FieldError] {
        name == "" ? [FieldError("name", .required)] : []
    }
    public func editProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await updateProfile(name: name, bio: bio)
    }

    public func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await behaviour.perform("update \(name ?? "")")
        return name.map(User.sample) ?? .sample
    }
}
