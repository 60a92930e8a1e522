/// Holds a server's address and the settings that all requests to it share, and builds the request for an `Endpoint`.
public struct ServerConfiguration: Sendable {
    /// The only origin that receives this server's headers and token.
    public let origin: Origin
    public let basePath: String

    /// Sent with each request to the origin, unless the endpoint has a header of the same name.
    public var headers: [String: String] = [:]
    /// By default, only the system's certificate authorities are trusted, and plain HTTP is allowed only to loopback
    /// addresses.
    public var trust = Trust()

    /// `basePath` must already be percent-encoded. Unless it is empty, it must begin with a slash and not end in one.
    public init(origin: Origin, basePath: String = "") {
        self.origin = origin
        self.basePath = basePath

    }

    /// Parses a URL such as `https://example.com/api/v1`.
    public init?(url: String) {
        guard let address = Address(url) else { return nil }
        self.init(origin: address.origin, basePath: address.target.split(separator: "/").map { "/" + $0 }.joined())
    }

    /// The origin and the base path, with no trailing slash.
    public var url: String { origin.description + basePath }

    /// Builds the request for an endpoint. If the endpoint is a link to another origin, the request does not get this
    /// server's headers, trust settings or token.
    public func request<Response>(for endpoint: Endpoint<Response>) throws(NetworkError) -> HTTPRequest {
        var request = HTTPRequest(endpoint.method, try address(of: endpoint))
        request.headers = endpoint.headers
        request.body = endpoint.body
        request.timeout = endpoint.timeout
        request.replyLimit = endpoint.replyLimit
        request.expectedStatuses = endpoint.expectedStatuses
        request.isSafeToRepeat = request.isSafeToRepeat || endpoint.isSafeToRepeat
        request.hasSecretQuery = endpoint.hasSecretQuery
        // The query of a link may contain a signature or a token.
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
