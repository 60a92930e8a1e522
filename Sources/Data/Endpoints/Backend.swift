public import StrataDomain
public import StrataInfrastructure

/// One kind of server. This is the part that every feature needs. Each feature has a small protocol of its own for the
/// rest, such as `AuthEndpoints`, and a backend that does not conform to an optional one lacks that feature.
public protocol Backend: Sendable {
    /// What users choose it by, as in `--api django`.
    var name: String { get }
    /// The cheapest request that shows whether the server is there. It needs no token.
    var health: Endpoint<Void> { get }

    /// The promises that no route shows. The default is none, and the engine then takes the careful way.
    var capabilities: Set<Capability> { get }
    /// Reads the backend's own shape of a validation error. The default finds none.
    func fieldErrors(in response: HTTPResponse) -> [FieldError]
    /// A refusal with the status that most servers would give it: 401 for a wrong password, 412 for a stale write, and
    /// 409 for a duplicate or a record in use. The default changes nothing.
    func restated(_ refusal: HTTPResponse) -> HTTPResponse
    /// Why a login with the right password was refused, if that is what this refusal says. The default is nil.
    func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem?
    /// A refusal that means something to your app alone, such as a 402. Only a 4xx is asked about. The default is nil.
    func failure(in refusal: HTTPResponse) -> FailureCode?

    /// What an answer, even a successful one, says about the token that was sent. By default, only a 401 is bad.
    func verdictOnToken(in response: HTTPResponse) -> TokenVerdict
    /// For a backend whose requests must name the user. The default is the backend as it is.
    func signedIn(as accountID: String) -> Self
}

/// What an answer says about the token that was sent.
public enum TokenVerdict {
    case good, bad
    /// The server answers a bad token like this too. The profile is then asked for with the same token.
    case unclear
}

extension Backend {
    /// By default, the server promises nothing.
    public var capabilities: Set<Capability> { [] }
    /// By default, no field is named.
    public func fieldErrors(in response: HTTPResponse) -> [FieldError] { [] }
    /// By default, the refusal stays as it came.
    public func restated(_ refusal: HTTPResponse) -> HTTPResponse { refusal }
    /// By default, no refusal gives such a reason.
    public func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem? { nil }
    /// By default, no refusal has a meaning of the app's own.
    public func failure(in refusal: HTTPResponse) -> FailureCode? { nil }
    /// By default, a 401 is bad and any other answer is good.
    public func verdictOnToken(in response: HTTPResponse) -> TokenVerdict { response.status == 401 ? .bad : .good }
    /// By default, the backend is the same for every account.
    public func signedIn(as accountID: String) -> Self { self }
}

extension FieldError {
    /// A server's reason is cut short, and dropped if it is a page of markup.
    public init(serverField name: String, reason: String?) {
        let text = reason.flatMap { $0.isEmpty || $0.hasPrefix("<") ? nil : String($0.prefix(300)) }
        self.init(String(name.prefix(50)), .refusedByServer(text))
    }
}
