/// Adds the access token and, after a 401, replays the request once with a newer one.
struct Authentication: HTTPMiddleware {
    let tokens: TokenRefresher

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        guard request.needsToken else { return try await next.send(request) }
        let token = try tokens.accessToken()
        do { return try await next.send(request.bearing(token)) } catch let first {
            // Another origin never saw the token, so its 401 says nothing about it.
            guard let response = first.response, response.status == 401,
                response.address?.origin == request.address.origin
            else { throw first }
            do { return try await next.send(request.bearing(try await tokens.token(replacing: token))) } catch {
                var error = error
                error.mayHaveLanded = error.mayHaveLanded || first.mayHaveLanded
                throw error
            }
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
