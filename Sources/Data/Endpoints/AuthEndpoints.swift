public import StrataDomain
public import StrataInfrastructure

/// How a backend signs in. An endpoint that it lacks is nil, which is the default.
public protocol AuthEndpoints: UserEndpoints {
    func login(name: String, password: Password) -> Endpoint<Tokens>
    /// The default is for a server with one token and no refresh. It asks for the profile, so that the sign-in ends only
    /// if the server refuses the token there too.
    func refresh(_ tokens: Tokens) -> Endpoint<Tokens>
    func logout(_ tokens: Tokens) -> Endpoint<Void>?
    /// If it answers with no tokens, a login follows.
    func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>?
    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>?
    /// Whether a login must follow a change of password. The default is no.
    var newPasswordEndsSignIn: Bool { get }
    /// Whether the server takes the tokens of an OAuth 2 server. The default is yes.
    var acceptsOAuthTokens: Bool { get }
}

extension AuthEndpoints {
    /// Asks for the profile with the access token and, if the server takes it, answers with the same tokens.
    public func refresh(_ tokens: Tokens) -> Endpoint<Tokens> { profile.bearing(tokens.access).map { _ in tokens } }
    /// By default there is none, and a sign-in ends on this machine only.
    public func logout(_ tokens: Tokens) -> Endpoint<Void>? { nil }
    /// By default, no account can be opened from the app.
    public func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>? { nil }
    /// By default, the password cannot be changed from the app.
    public func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? { nil }
    /// By default, the sign-in outlasts a change of password.
    public var newPasswordEndsSignIn: Bool { false }
    /// By default, the server takes them.
    public var acceptsOAuthTokens: Bool { true }
}

extension Tokens {
    /// For a server that gives one token, and no way to renew it.
    public init(only token: Secret) {
        self.init(access: token, refresh: token)
    }
    /// A server that does not rotate its refresh tokens sends none with the new access token.
    public func renewed(access: Secret, refresh new: Secret?) -> Tokens {
        Tokens(access: access, refresh: new.flatMap { $0.revealed.isEmpty ? nil : $0 } ?? refresh)
    }
}
