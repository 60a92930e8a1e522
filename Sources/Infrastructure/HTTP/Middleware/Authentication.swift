/// Adds the access token and, after a 401, replays the request with a newer one.
struct Authentication: HTTPMiddleware {
    let tokens: TokenRefresher

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        guard request.needsToken else { return try await next.send(request) }
        var token = TokenRefresher.Access(secret: try tokens.accessToken(), isFresh: false)
        var mayHaveLanded = false
        do throws(NetworkError) {
            // A token that another process stored may have expired too. Only a 401 for a fresh one is final.
            for _ in 1...3 where !token.isFresh {
                do { return try await next.send(request.bearing(token.secret)) } catch {
                    // Another origin never saw the token, so its 401 says nothing about it.
                    guard let response = error.response, tokens.meansBadToken(response),
                        response.address?.origin == request.address.origin
                    else { throw error }
                    mayHaveLanded = mayHaveLanded || error.mayHaveLanded
                }
                token = try await tokens.token(replacing: token.secret)
            }
            return try await next.send(request.bearing(token.secret))
        } catch {
            var error = error
            error.mayHaveLanded = error.mayHaveLanded || mayHaveLanded
            throw error
        }
    }
}

extension HTTPRequest {
    fileprivate func bearing(_ token: Secret) -> HTTPRequest {
        var request = self
        request.secretHeaders["Authorization"] = Secret("Bearer " + token.revealed)
        return request
    }
}
