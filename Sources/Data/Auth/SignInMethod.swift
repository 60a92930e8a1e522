package import StrataEndpoints
package import StrataInfrastructure

/// Renews and revokes the tokens of a sign-in. Any backend can be combined with any sign-in method.
package protocol SignInMethod: Sendable {
    /// - Returns: New tokens, or nil if the server has ended the sign-in.
    func renew(_ tokens: Tokens) async throws(NetworkError) -> Tokens?
    /// - Returns: Whether the server confirmed that it ended the sign-in.
    func revoke(_ tokens: Tokens) async -> Bool
}

/// Renews and revokes tokens through the backend's own refresh and logout endpoints.
package struct PasswordSignIn: SignInMethod {
    private let endpoints: any AuthEndpoints
    private let api: APIClient

    /// `api` must be a client that does not add an access token to requests.
    package init(_ endpoints: any AuthEndpoints, api: APIClient) {
        self.endpoints = endpoints
        self.api = api
    }

    /// A gateway can also answer 401. So a rejected refresh ends the sign-in only if a health check then succeeds.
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
    /// Whether `response` means that `token` is invalid. If the response is ambiguous, this method tests the token by
    /// fetching the profile through `api`.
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
    /// The error code, if this response is an OAuth 2 error response (RFC 6749, section 5.2).
    package var oauthError: String? {
        struct Refusal: Decodable { let error: String }
        return status.category == .clientError ? (try? decoded() as Refusal)?.error : nil
    }
}
