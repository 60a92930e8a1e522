/// Shows and edits profiles. Any request may throw `unauthorized` or an outage.
public protocol UserUseCase: Sendable {
    /// - Returns: That user's profile.
    /// - Throws: `invalidInput` for what is no id, `notFound` or `unsupported`.
    func user(withID id: String) async throws(AppError) -> User
    /// - Returns: The profile of whoever is signed in.
    func profile() async throws(AppError) -> Snapshot<User>
    /// - Returns: A profile to show while `profile()` is under way, if there is one.
    func cachedProfile() -> Snapshot<User>?
    /// - Returns: What is wrong with an edit. No request is made.
    func errors(name: String?, bio: String?) -> [FieldError]
    /// A nil field is left as it is.
    /// - Returns: The profile as it was saved.
    /// - Throws: `invalidInput`, `unsupported` or `outcomeUnknown`.
    func editProfile(name: String?, bio: String?) async throws(AppError) -> User
}

/// Validates, then asks the repository.
public struct DefaultUserUseCase: UserUseCase {
    private let users: any UserRepository

    /// `users` decides which server and account it is for.
    public init(users: any UserRepository) { self.users = users }

    /// Refuses an id that is empty, `.` or `..` before any request.
    public func user(withID id: String) async throws(AppError) -> User {
        try validate { $0.id(id) }
        return try await users.user(withID: id)
    }

    /// The profile of whoever is signed in, as the repository gives it.
    public func profile() async throws(AppError) -> Snapshot<User> { try await users.profile() }
    /// The repository's copy, if it has one. No request is made.
    public func cachedProfile() -> Snapshot<User>? { users.cachedProfile() }

    /// A trimmed name has from 1 to 200 code points, and a bio at most 10,000. A nil field is not checked.
    public func errors(name: String?, bio: String?) -> [FieldError] {
        Validation { form in
            if let name { form.userName(name.trimmed) }
            if let bio { form.limit(bio, "bio", to: 10_000) }
        }.errors
    }

    /// Trims the name, and sends the bio as it was typed.
    public func editProfile(name: String?, bio: String?) async throws(AppError) -> User {
        try validate { $0.add(errors(name: name, bio: bio)) }
        return try await users.updateProfile(name: name?.trimmed, bio: bio)
    }
}

extension Validation {
    mutating func userName(_ text: String) {
        require(!text.isEmpty, "name", else: .required)
        limit(text, "name", to: 200)
    }
}
