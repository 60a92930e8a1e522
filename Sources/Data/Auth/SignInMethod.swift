package import StrataEndpoints
package import StrataInfrastructure

/// How a sign-in is kept alive and ended. Any backend can be given any method.
package protocol SignInMethod: Sendable {
    /// - Returns: New tokens, or nil if the server has ended the sign-in.
    func renew(_ tokens: Tokens) async throws(NetworkError) -> Tokens?
    /// - Returns: Whether the server has ended the sign-in, as it was asked to.
    func revoke(_ tokens: Tokens) async -> Bool
}

/// The backend's own routes for that.
package struct PasswordSignIn: SignInMethod {
    private let endpoints: any AuthEndpoints
    private let api: APIClient

    /// `api` must send no token by itself.
    package init(_ endpoints: any AuthEndpoints, api: APIClient) {
        self.endpoints = endpoints
        self.api = api
    }

    /// A gateway can answer 401 too, so that is believed only if the health route answers right afterwards.
    package func renew(_ tokens: Tokens) async throws(NetworkError) -> Tokens? {
        do { return try await api.prepare(endpoints.refresh(tokens)).fire() } catch {
            guard let response = error.response,
                endpoints.verdictOnToken(in: response) == .bad || response.oauthError == "invalid_grant",
                await (try? api.prepare(endpoints.health).fire()) != nil
            else { throw error }
            return nil
        }
    }

    package func revoke(_ tokens: Tokens) async -> Bool {
        guard let endpoint = endpoints.logout(tokens) else { return false }
        return (try? await api.send(endpoint, to: .write())) != nil
    }
}

extension AuthEndpoints {
    /// Whether `response` means that `token` is bad. Where that is unclear, it asks through `api`.
    package func isBad(_ token: Secret, given response: HTTPResponse, asking api: APIClient) async throws(NetworkError)
        -> Bool
    {
        let verdict = verdictOnToken(in: response)
        guard verdict == .unclear else { return verdict == .bad }
        do { _ = try await api.prepare(profile.bearing(token)).fire() } catch {
            guard let refusal = error.response, verdictOnToken(in: refusal) == .bad else { throw error.fromRefresh }
            return true
        }
        return false
    }
}

extension HTTPResponse {
    /// The code of a refusal in OAuth 2's shape (RFC 6749, section 5.2).
    package var oauthError: String? {
        struct Refusal: Decodable { let error: String }
        return status.category == .clientError ? (try? decoded() as Refusal)?.error : nil
    }
}
