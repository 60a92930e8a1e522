/// Rejects plain HTTP to other machines, unless the user allowed it for the server. Also rejects plain HTTP whenever a
/// certificate pin is set, because a pin cannot be checked without TLS.
struct PlainHTTPGuard: HTTPMiddleware {
    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        let origin = request.address.origin
        guard origin.isSecure || request.trust.pin == nil && (origin.isLoopback || request.trust.allowsHTTP) else {
            throw NetworkError(.transport(request.trust.pin == nil ? .plainHTTP : .tlsPin))
        }
        return try await next.send(request)
    }
}
