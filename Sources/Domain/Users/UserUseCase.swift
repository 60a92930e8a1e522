/// Shows and edits profiles. Any request may throw `unauthorized` or an outage error (see `AppError.isOutage`).
public protocol UserUseCase: Sendable {
    /// - Throws: `invalidInput` if the id is invalid, `notFound` or `unsupported`.
    func user(withID id: String) async throws(AppError) -> User
    /// - Returns: The profile of the signed-in user.
    func profile() async throws(AppError) -> Snapshot<User>
    /// - Returns: A cached profile to show while `profile()` is loading, or nil. No request is sent.
    func cachedProfile() -> Snapshot<User>?
    /// - Returns: The validation errors of an edit. No request is sent.
    func errors(name: String?, bio: String?) -> [FieldError]
    /// Pass nil to leave a field unchanged.
    /// - Returns: The saved profile.
    /// - Throws: `invalidInput`, `unsupported` or `outcomeUnknown`.
    func editProfile(name: String?, bio: String?) async throws(AppError) -> User
}

/// Validates the input, and then calls the repository.
public struct DefaultUserUseCase: UserUseCase {
    private let users: any UserRepository

    public init(users: any UserRepository) { self.users = users }

    /// Rejects an id that is empty, `.` or `..` before any request is sent.
    public func user(withID id: String) async throws(AppError) -> User {
        try validate { $0.id(id) }
        return try await users.user(withID: id)
    }

    public func profile() async throws(AppError) -> Snapshot<User> { try await users.profile() }
    public func cachedProfile() -> Snapshot<User>? { users.cachedProfile() }

    /// The trimmed name must have 1 to 200 code points, and the bio at most 10,000. A nil field is not checked.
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
