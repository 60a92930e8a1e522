package import Infrastructure

extension AuthEndpoints {
    /// Asks for new tokens through a client that sends none. Returns nil if the server has ended the sign-in.
    /// A gateway can answer 401 too, so that is believed only if the health route answers right afterwards.
    package func renew(_ tokens: Tokens, through api: APIClient) async throws(NetworkError) -> Tokens? {
        do { return try await api.prepare(refresh(tokens)).fire() } catch {
            guard let response = error.response, meansBadToken(response) || response.isInvalidGrant,
                await (try? api.prepare(health).fire()) != nil
            else { throw error }
            return nil
        }
    }
}

extension Tokens {
    /// A server that does not rotate its refresh tokens sends none with the new access token.
    func renewed(access: Secret, refresh new: Secret?) -> Tokens {
        Tokens(access: access, refresh: new.flatMap { $0.revealed.isEmpty ? nil : $0 } ?? refresh)
    }
}

extension HTTPResponse {
    /// How OAuth 2 (RFC 6749, section 5.2) refuses a refresh token.
    fileprivate var isInvalidGrant: Bool {
        struct Refusal: Decodable { let error: String }
        return status.category == .clientError && (try? decoded() as Refusal)?.error == "invalid_grant"
    }
}
