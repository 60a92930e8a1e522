public import StrataDomain

extension User {
    /// The only user that the fakes have.
    public static let sample = sample(name: "Demo User")

    /// Returns the sample user with a different name. The id and the email address stay the same.
    public static func sample(name: String) -> User {
        User(
            id: "1", name: name, email: "demo@example.com", bio: nil, avatarURL: nil, isPremium: false,
            registeredAt: Timestamp(microseconds: 0))
    }
}

/// A fake with one user, whose id is "1". Use it as the user repository or as the use case.
public struct FakeUsers: UserRepository, UserUseCase {
    /// Records each call that would send a request, and can pause the call or make it fail.
    public let behaviour = Behaviour()
    /// The value that `cachedProfile()` returns, which a screen shows while the profile is loading.
    public var cached: Snapshot<User>?

    public init() {}

    /// Throws `notFound` for any id except the sample user's id.
    public func user(withID id: String) async throws(AppError) -> User {
        try await behaviour.perform("user \(id)")
        guard id == User.sample.id else { throw .notFound(.user(id)) }
        return .sample
    }

    /// Always returns the original sample user, even after an edit.
    public func profile() async throws(AppError) -> Snapshot<User> { Snapshot(try await user(withID: User.sample.id)) }
    public func cachedProfile() -> Snapshot<User>? { cached }
    /// Only checks that the name is not empty.
    public func errors(name: String?, bio: String?) -> [FieldError] {
        name == "" ? [FieldError("name", .required)] : []
    }
    /// Calls `updateProfile`, without validating the input.
    public func editProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await updateProfile(name: name, bio: bio)
    }

    /// Returns the sample user, with the new name if one is given. Nothing is stored, and `bio` is ignored.
    public func updateProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try await behaviour.perform("update \(name ?? "")")
        return name.map(User.sample) ?? .sample
    }
}
