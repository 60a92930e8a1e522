public import StrataDomain
public import StrataInfrastructure

/// Describes one kind of server API. This protocol has the requirements that every feature needs. Each feature adds a
/// small protocol of its own, such as `AuthEndpoints`. A backend supports an optional feature only if it conforms to
/// that feature's protocol.
public protocol Backend: Sendable {
    /// The name that selects this backend, such as "reference". See `ServerProfile.api`.
    var name: String { get }
    /// The cheapest request that shows whether the server is reachable. The request needs no token.
    var health: Endpoint<Void> { get }

    /// The capabilities that cannot be inferred from the backend's endpoints. The default is an empty set, so the app
    /// relies on no optional server behaviour.
    var capabilities: Set<Capability> { get }
    /// Decodes validation errors from the backend's own error format. The default returns an empty array.
    func fieldErrors(in response: HTTPResponse) -> [FieldError]
    /// Returns an error response with the status that most servers would use: 401 for a wrong password, 412 for a write
    /// to an outdated version, and 409 for a duplicate or a record in use. The default changes nothing.
    func restated(_ refusal: HTTPResponse) -> HTTPResponse
    /// Returns the reason if this error response means that the password was correct, but the login was still refused.
    /// The default returns nil.
    func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem?
    /// Returns a code for an error response that has an app-specific meaning, such as a 402. This method is called only
    /// for 4xx responses. The default returns nil.
    func failure(in refusal: HTTPResponse) -> FailureCode?

    /// Decides whether the server accepted the request's token. Successful responses are checked too. By default, only
    /// a 401 means that the token is bad.
    func verdictOnToken(in response: HTTPResponse) -> TokenVerdict
    /// Returns the backend to use for this account. Implement this method if requests must contain the user's id. The
    /// default returns `self`.
    func signedIn(as accountID: String) -> Self
}

/// Whether a response shows that the server accepted the request's token.
public enum TokenVerdict {
    case good, bad
    /// The response may or may not mean that the token is bad. The app then tests the token by fetching the profile.
    case unclear
}

extension Backend {
    public var capabilities: Set<Capability> { [] }
    public func fieldErrors(in response: HTTPResponse) -> [FieldError] { [] }
    public func restated(_ refusal: HTTPResponse) -> HTTPResponse { refusal }
    public func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem? { nil }
    public func failure(in refusal: HTTPResponse) -> FailureCode? { nil }
    public func verdictOnToken(in response: HTTPResponse) -> TokenVerdict { response.status == 401 ? .bad : .good }
    public func signedIn(as accountID: String) -> Self { self }
}

extension FieldError {
    /// Creates an error from the server's message. A long name or message is truncated, and an HTML message is dropped.
    public init(serverField name: String, reason: String?) {
        let text = reason.flatMap { $0.isEmpty || $0.hasPrefix("<") ? nil : String($0.prefix(300)) }
        self.init(String(name.prefix(50)), .refusedByServer(text))
    }
}
