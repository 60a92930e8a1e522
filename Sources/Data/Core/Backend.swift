package import Domain
package import Infrastructure

/// One kind of server. This is the part that every feature needs. Each feature has a small protocol of its own for the
/// rest, such as `AuthEndpoints`, and a backend that does not conform to an optional one lacks that feature.
package protocol Backend: Sendable {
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
    /// What an answer, even a successful one, says about the token that was sent. By default, only a 401 is bad.
    func verdictOnToken(in response: HTTPResponse) -> TokenVerdict
    /// For a backend whose requests must name the user. The default is the backend as it is.
    func signedIn(as accountID: String) -> Self
}

package enum TokenVerdict {
    case good, bad
    /// The server answers a bad token like this too. The profile is then asked for with the same token.
    case unclear
}

extension Backend {
    package var capabilities: Set<Capability> { [] }
    package func fieldErrors(in response: HTTPResponse) -> [FieldError] { [] }
    package func restated(_ refusal: HTTPResponse) -> HTTPResponse { refusal }
    package func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem? { nil }
    package func verdictOnToken(in response: HTTPResponse) -> TokenVerdict { response.status == 401 ? .bad : .good }
    package func signedIn(as accountID: String) -> Self { self }
}
