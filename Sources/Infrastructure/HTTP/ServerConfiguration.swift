/// Where a server is, and what every request to it carries. What to ask of it is an `Endpoint`.
public struct ServerConfiguration: Sendable {
    /// The only origin that gets this server's headers, trust and token.
    public let origin: Origin
    /// Escaped, with no slash at its end.
    public let basePath: String

    /// Sent with each request to the origin, unless the endpoint has one of the same name.
    public var headers: [String: String] = [:]
    /// By default, only the system's authorities are trusted, and plain http goes only to loopback.
    public var trust = Trust()

    /// `basePath` is used as it is: escaped, with a slash at its start and none at its end, or empty.
    public init(origin: Origin, basePath: String = "") {
        self.origin = origin
        self.basePath = basePath

    }

    /// Reads a URL such as `https://example.com/api/v1`.
    public init?(url: String) {
        guard let address = Address(url) else { return nil }
        self.init(origin: address.origin, basePath: address.target.split(separator: "/").map { "/" + $0 }.joined())
    }

    /// The origin and the base path, with no slash at the end.
    public var url: String { origin.description + basePath }

    /// Headers, trust and the token go only to this server's origin, also when it links to another.
    public func request<Response>(for endpoint: Endpoint<Response>) throws(NetworkError) -> HTTPRequest {
        var request = HTTPRequest(endpoint.method, try address(of: endpoint))
        request.headers = endpoint.headers
        request.body = endpoint.body
        request.timeout = endpoint.timeout
        request.replyLimit = endpoint.replyLimit
        request.expectedStatuses = endpoint.expectedStatuses
        request.isSafeToRepeat = request.isSafeToRepeat || endpoint.isSafeToRepeat
        request.hasSecretQuery = endpoint.hasSecretQuery
        // A link's query may hold a signature or a token.
        if case .link = endpoint.location { request.hasSecretQuery = true }
        guard request.address.origin == origin else { return request }
        request.headers.merge(headers) { own, _ in own }
        request.trust = trust
        if let token = endpoint.token { return request.bearing(token) }
        request.needsToken = endpoint.needsToken
        return request
    }

    private func address<Response>(of endpoint: Endpoint<Response>) throws(NetworkError) -> Address {
        switch endpoint.location {
        case .link(let link):
            guard let address = Address(link, relativeTo: Address(origin: origin, target: "/")) else {
                throw NetworkError(.transport(.badRequest), cause: "the server sent a link that is no http URL")
            }
            if origin.isSecure, !address.origin.isSecure { throw NetworkError(.redirect(.toPlainHTTP)) }
            return address
        case .path(let segments):
            guard !segments.contains("."), !segments.contains("..") else {
                throw NetworkError(.transport(.badRequest), cause: "a dot segment in the path")
            }
            var target = basePath + endpoint.target
            if let link = endpoint.queryOfLink {
                let linked = Address(String(link.drop { $0 != "?" }), relativeTo: Address(origin: origin, target: "/"))
                target += linked?.target.dropFirst() ?? ""
            }
            return Address(origin: origin, target: target)
        }
    }
}
