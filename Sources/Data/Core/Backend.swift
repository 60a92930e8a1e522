package import Domain
package import Infrastructure

/// One kind of server. This is the part that every feature needs. Each feature has a small protocol of its own for the
/// rest, such as `AuthEndpoints`, and a backend that does not conform to an optional one lacks that feature.
package protocol Backend: Sendable {
    /// What users choose it by, as in `--api django`.
    var name: String { get }
    var capabilities: Set<Capability> { get }
    /// The cheapest request that shows whether the server is there. It needs no token.
    var health: Endpoint<Void> { get }

    /// Reads the backend's own shape of a validation error.
    func fieldErrors(in response: HTTPResponse) -> [FieldError]
    /// Whether a refusal is about the token that was sent, so that a new one could help. The default is any 401.
    func meansBadToken(_ response: HTTPResponse) -> Bool
}

extension Backend {
    package func meansBadToken(_ response: HTTPResponse) -> Bool { response.status == 401 }
}
