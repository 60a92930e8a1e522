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

/// Adds the headers that the user keeps as secrets for one origin. They are loaded when the first request needs them.
public final class SecretHeaders: HTTPMiddleware {
    private let origin: Origin
    private let load: @Sendable () throws(StorageError) -> [String: Secret]
    private let loaded = Guarded<[String: Secret]?>(nil)

    public init(for origin: Origin, load: @escaping @Sendable () throws(StorageError) -> [String: Secret]) {
        self.origin = origin
        self.load = load
    }

    public func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        var request = request
        if request.address.origin == origin {
            do {
                let secrets = try loaded.update { headers throws(StorageError) in
                    if headers == nil { headers = try load() }
                    return headers ?? [:]
                }
                request.secretHeaders.merge(secrets) { own, _ in own }
            } catch { throw NetworkError(.storage(error)) }
        }
        return try await next.send(request)
    }
}
