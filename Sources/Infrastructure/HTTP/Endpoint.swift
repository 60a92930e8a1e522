import Foundation

/// The URL of an endpoint, given as a path or as a link.
public enum Location: Sendable, ExpressibleByArrayLiteral {
    /// Path segments below the server's base path. Each is percent-encoded, so a slash cannot start a new segment.
    case path([String])
    /// A URL that the server sent. The URL may be relative to the server's origin, or point to another origin.
    case link(String)

    /// Lets you write a path as `["items", id]`.
    public init(arrayLiteral segments: String...) { self = .path(segments) }
}

/// Describes one request to a server, and how to decode the response. An endpoint is a plain value that sends nothing.
/// `HTTPClient` turns it into a call.
public struct Endpoint<Response>: Sendable {
    public var method: HTTPRequest.Method
    public var location: Location
    /// A parameter whose value is nil is left out.
    public var query: [(name: String, value: String?)]
    /// These headers override headers of the same name in `ServerConfiguration`.
    public var headers: [String: String]
    public var body: HTTPBody?
    /// Whether the stored access token is sent. The token is never sent to another origin.
    public var needsToken: Bool
    /// A token to send instead of the stored one, for example during a login.
    public var token: Secret?
    /// Set this for a POST or PATCH that is harmless to send twice. The other methods are always safe to repeat.
    public var isSafeToRepeat = false
    /// The time limit for each attempt. The default is 30 seconds in total.
    public var timeout = HTTPRequest.Timeout.whole(HTTPRequest.defaultTimeout)
    /// The maximum size of the response body in bytes. The default is 64 MiB.
    public var replyLimit = HTTPRequest.defaultReplyLimit
    /// Statuses outside 2xx that are passed to `read` instead of being thrown as an error.
    public var expectedStatuses: Set<HTTPStatus> = []
    /// A link that the server sent. If set, the query of that link is used instead of `query`.
    public var queryOfLink: String?
    /// Set this when the query contains a secret, so that no log or message shows it.
    public var hasSecretQuery = false
    /// Decodes the response. Called only for a 2xx status or one of `expectedStatuses`.
    public let read: @Sendable (HTTPResponse) throws(NetworkError) -> Response

    public init(
        _ method: HTTPRequest.Method, _ location: Location, query: KeyValuePairs<String, String?> = [:],
        headers: [String: String] = [:], body: HTTPBody? = nil, needsToken: Bool = true,
        read: @escaping @Sendable (HTTPResponse) throws(NetworkError) -> Response
    ) {
        self.method = method
        self.location = location
        self.query = query.map { ($0, $1) }
        self.headers = headers
        self.body = body
        self.needsToken = needsToken
        self.read = read
    }

    /// Returns a copy whose result is converted by `transform`.
    public func map<Other>(_ transform: @escaping @Sendable (Response) -> Other) -> Endpoint<Other> {
        reading { [read] response throws(NetworkError) in transform(try read(response)) }
    }

    /// A copy whose result also includes the HTTP response, with its status and headers.
    public var withReply: Endpoint<(value: Response, reply: HTTPResponse)> {
        reading { [read] response throws(NetworkError) in (try read(response), response) }
    }

    /// Returns a copy that treats these statuses as normal responses instead of errors.
    public func expecting(_ statuses: HTTPStatus...) -> Endpoint {
        var endpoint = self
        endpoint.expectedStatuses = Set(statuses)
        return endpoint
    }

    /// The percent-encoded path and query, relative to the server's base path. For a link, this is the link itself.
    public var target: String {
        switch location {
        case .link(let link): return link
        case .path(let segments):
            var target = ""
            for segment in segments { target += "/" + segment.percentEncoded }
            var separator = "?"
            for case (let name, let value?) in query where queryOfLink == nil {
                target += separator + name.percentEncoded + "=" + value.percentEncoded
                separator = "&"
            }
            return target
        }
    }

    /// Returns a copy that is sent with this bearer token instead of the stored one.
    public func bearing(_ token: Secret) -> Endpoint {
        var endpoint = self
        endpoint.token = token
        return endpoint
    }

    /// Returns a copy that sends the same request, but decodes the response with `read`.
    public func reading<Other>(_ read: @escaping @Sendable (HTTPResponse) throws(NetworkError) -> Other) -> Endpoint<
        Other
    > {
        var other = Endpoint<Other>(
            method, location, headers: headers, body: body, needsToken: needsToken, read: read)
        other.query = query
        other.token = token
        other.isSafeToRepeat = isSafeToRepeat
        other.timeout = timeout
        other.replyLimit = replyLimit
        other.expectedStatuses = expectedStatuses
        other.queryOfLink = queryOfLink
        other.hasSecretQuery = hasSecretQuery
        return other
    }
}

extension Endpoint where Response: Decodable & SendableMetatype {
    /// Creates an endpoint whose response is decoded from JSON.
    public init(
        _ method: HTTPRequest.Method, _ location: Location, query: KeyValuePairs<String, String?> = [:],
        headers: [String: String] = [:], body: HTTPBody? = nil, needsToken: Bool = true
    ) {
        self.init(method, location, query: query, headers: headers, body: body, needsToken: needsToken) {
            response throws(NetworkError) in try response.decoded()
        }
    }
}

extension Endpoint where Response == Void {
    /// Creates an endpoint with no result. A body that is not JSON is still an error, because it means that something
    /// other than the API answered, such as a Wi-Fi login page.
    public init(
        _ method: HTTPRequest.Method, _ location: Location, headers: [String: String] = [:], body: HTTPBody? = nil,
        needsToken: Bool = true
    ) {
        self.init(method, location, headers: headers, body: body, needsToken: needsToken) {
            response throws(NetworkError) in
            if response.status != 204, !response.body.isEmpty { let _: AnyJSON = try response.decoded() }
        }
    }
}

private struct AnyJSON: Decodable {
    init(from decoder: any Decoder) {}
}
