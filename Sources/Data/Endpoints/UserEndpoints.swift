public import StrataDomain
public import StrataInfrastructure

/// How a backend shows profiles. An endpoint that it lacks is nil, which is the default.
public protocol UserEndpoints: Backend {
    /// The profile of whoever the token belongs to.
    var profile: Endpoint<User> { get }
    func updateProfile(name: String?, bio: String?) -> Endpoint<User>?
    func user(withID id: String) -> Endpoint<User>?
}

extension UserEndpoints {
    /// By default, a profile cannot be edited.
    public func updateProfile(name: String?, bio: String?) -> Endpoint<User>? { nil }
    /// By default, the server shows no other users.
    public func user(withID id: String) -> Endpoint<User>? { nil }
}
