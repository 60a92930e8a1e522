public import StrataDomain
public import StrataInfrastructure

/// The endpoints that a backend uses for profiles. An optional endpoint is nil by default, which means that the backend
/// does not support it.
public protocol UserEndpoints: Backend {
    /// Fetches the profile of the user that the access token belongs to.
    var profile: Endpoint<User> { get }
    func updateProfile(name: String?, bio: String?) -> Endpoint<User>?
    func user(withID id: String) -> Endpoint<User>?
}

extension UserEndpoints {
    public func updateProfile(name: String?, bio: String?) -> Endpoint<User>? { nil }
    public func user(withID id: String) -> Endpoint<User>? { nil }
}
