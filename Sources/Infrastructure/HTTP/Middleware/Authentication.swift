/// Adds the access token to a request. If the server rejects the token, gets a newer one and sends the request again.
struct Authentication: HTTPMiddleware {
    let tokens: TokenRefresher

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        guard request.needsToken else { return try await next.send(request) }
        var token = try await tokens.currentToken()
        var mayHaveBeenSaved = false
        var replays = 0
        do throws(NetworkError) {
            while true {
                var failure: NetworkError?
                let response: HTTPResponse
                do { response = try await next.send(request.bearing(token.secret)) } catch {
                    mayHaveBeenSaved = mayHaveBeenSaved || error.mayHaveBeenSaved
                    guard let refusal = error.response else { throw error }
                    failure = error
                    response = refusal
                }
                // After a redirect to another origin, that origin did not receive the token. Its response therefore
                // says nothing about the token.
                guard response.address?.origin == request.address.origin,
                    try await tokens.isBadToken(response, token.secret)
                else {
                    if let failure { throw failure }
                    return response
                }
                // A token that another process stored may have expired too. Give up only when the server rejects a
                // token that it has just issued, or after three replays.
                guard !token.isFresh, replays < 3 else { throw NetworkError(.status(HTTPResponse(401))) }
                token = try await tokens.token(replacing: token.secret)
                replays += 1
            }
        } catch {
            var error = error
            error.mayHaveBeenSaved = error.mayHaveBeenSaved || mayHaveBeenSaved
            throw error
        }
    }
}

extension HTTPRequest {
    func bearing(_ token: Secret) -> HTTPRequest {
        var request = self
        request.secretHeaders["Authorization"] = Secret("Bearer " + token.revealed)
        return request
    }
}
