/// Adds the access token and, if the server turns it down, replays the request with a newer one.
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
                // Another origin never saw the token, so its answer says nothing about it.
                guard response.address?.origin == request.address.origin,
                    try await tokens.isBadToken(response, token.secret)
                else {
                    if let failure { throw failure }
                    return response
                }
                // A token that another process stored may have expired too. Only the refusal of a fresh one is final.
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
