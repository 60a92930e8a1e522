/// Follows redirects. libcurl's own redirect handling is not used, because it would send secret headers other than
/// `Authorization` to another origin.
struct Redirects: HTTPMiddleware {
    static let limit = 5

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        var request = request
        for _ in 0...Self.limit {
            var response = try await next.send(request)
            response.address = request.address
            guard [301, 302, 303, 307, 308].contains(response.status.code), let location = response.headers["location"]
            else { return response }
            request = try follow(request, to: location, after: response.status)
        }
        throw NetworkError(.redirect(.tooMany(limit: Self.limit)), mayHaveBeenSaved: true)
    }

    private func follow(_ request: HTTPRequest, to location: String, after status: HTTPStatus) throws(NetworkError)
        -> HTTPRequest
    {
        guard let address = Address(location, relativeTo: request.address) else {
            throw NetworkError(.redirect(.notFollowed), mayHaveBeenSaved: true, cause: "\(status) to no http URL")
        }
        let cause = "\(status) to \(address.origin)"
        if request.address.origin.isSecure, !address.origin.isSecure {
            throw NetworkError(.redirect(.toPlainHTTP), mayHaveBeenSaved: true, cause: cause)
        }
        // A write follows only a 307 or 308 to the same origin. Its body may contain a password, which another origin
        // must not get. The other statuses turn it into a GET, which would succeed without saving anything.
        let isSameOrigin = address.origin == request.address.origin
        guard request.method.isRead || isSameOrigin && (status == 307 || status == 308) else {
            throw NetworkError(.redirect(.notFollowed), mayHaveBeenSaved: true, cause: cause)
        }
        var followed = request
        followed.address = address
        if !isSameOrigin {
            followed.secretHeaders = [:]
            followed.trust = Trust(authorityFile: request.trust.authorityFile)
        }
        return followed
    }
}
