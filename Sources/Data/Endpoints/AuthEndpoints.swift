public import StrataDomain
public import StrataInfrastructure

/// The endpoints that a backend uses for authentication. An optional endpoint is nil by default, which means that the
/// backend does not support it.
public protocol AuthEndpoints: UserEndpoints {
    func login(name: String, password: Password) -> Endpoint<Tokens>
    /// The default implementation is for a server that has one token and no refresh endpoint. That implementation
    /// fetches the profile, so the sign-in ends only if the server rejects the token there too.
    func refresh(_ tokens: Tokens) -> Endpoint<Tokens>
    func logout(_ tokens: Tokens) -> Endpoint<Void>?
    /// If the response contains no tokens, the app logs in after registering.
    func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>?
    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>?
    /// Whether the app must log in again after the password changes. The default is false.
    var newPasswordEndsSignIn: Bool { get }
    /// Whether the server accepts tokens from an OAuth 2 server. The default is true.
    var acceptsOAuthTokens: Bool { get }
}

extension AuthEndpoints {
    /// Fetches the profile with the access token. If the server accepts the token, the same tokens are returned.
    public func refresh(_ tokens: Tokens) -> Endpoint<Tokens> { profile.bearing(tokens.access).map { _ in tokens } }
    /// Without a logout endpoint, signing out only removes the tokens from this device.
    public func logout(_ tokens: Tokens) -> Endpoint<Void>? { nil }
    public func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>? { nil }
    public func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? { nil }
    public var newPasswordEndsSignIn: Bool { false }
    public var acceptsOAuthTokens: Bool { true }
}

extension Tokens {
    /// Creates the tokens for a server that issues a single token, which cannot be renewed.
    public init(only token: Secret) {
        self.init(access: token, refresh: token)
    }
    /// Returns the tokens to use after a refresh. The old refresh token is kept if `new` is nil or empty, because a
    /// server that does not rotate refresh tokens sends only a new access token.
    public func renewed(access: Secret, refresh new: Secret?) -> Tokens {
        Tokens(access: access, refresh: new.flatMap { $0.revealed.isEmpty ? nil : $0 } ?? refresh)
    }
}
