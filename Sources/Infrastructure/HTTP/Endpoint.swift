import Foundation

/// Where an endpoint is.
public enum Location: Sendable, ExpressibleByArrayLiteral {
    /// Segments below the server's base path. Each is escaped, so no text can leave its segment.
    case path([String])
    /// A URL that the server gave, which may be relative to its origin or lead elsewhere.
    case link(String)

    /// Lets `["items", id]` stand for a path.
    public init(arrayLiteral segments: String...) { self = .path(segments) }
}

/// One thing to ask of a server, and how to read its answer. It is a plain value that sends nothing.
public struct Endpoint<Response>: Sendable {
    /// It also decides, with `isSafeToRepeat`, whether the request may be sent twice.
    public var method: HTTPRequest.Method
    /// A path below the server's base path, or a link that the server gave.
    public var location: Location
    /// A parameter with a nil value is left out.
    public var query: [(name: String, value: String?)]
    /// They win over the server's own headers of the same name.
    public var headers: [String: String]
    /// Nil to send none. It brings its own `Content-Type`.
    public var body: HTTPBody?
    /// Whether the stored token is sent, which is the default. Another origin never gets it.
    public var needsToken: Bool
    /// Sent in place of the stored token, as during a login.
    public var token: Secret?
    /// Set for a POST or PATCH of which a second copy can do no harm.
    public var isSafeToRepeat = false
    /// For each attempt. The default is 30 seconds in all.
    public var timeout = HTTPRequest.Timeout.whole(HTTPRequest.defaultTimeout)
    /// The most bytes that the reply's body may have. The default is 64 MiB.
    public var replyLimit = HTTPRequest.defaultReplyLimit
    /// Statuses other than 2xx that go to `read`, and are no failure.
    public var expectedStatuses: Set<HTTPStatus> = []
    /// A link from the server whose query is used in place of `query`.
    public var queryOfLink: String?
    /// Set when the query holds a secret, so that no log or message shows it.
    public var hasSecretQuery = false
    /// Called only with a 2xx or the expected status.
    public let read: @Sendable (HTTPResponse) throws(NetworkError) -> Response

    /// An endpoint whose answer is whatever `read` makes of the reply.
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

    /// The same endpoint, with its answer turned into something else.
    public func map<Other>(_ transform: @escaping @Sendable (Response) -> Other) -> Endpoint<Other> {
        reading { [read] response throws(NetworkError) in transform(try read(response)) }
    }

    /// The same endpoint, answering with the reply's status and headers too.
    public var withReply: Endpoint<(value: Response, reply: HTTPResponse)> {
        reading { [read] response throws(NetworkError) in (try read(response), response) }
    }

    /// The same endpoint, for which these statuses are an answer and not a failure.
    public func expecting(_ statuses: HTTPStatus...) -> Endpoint {
        var endpoint = self
        endpoint.expectedStatuses = Set(statuses)
        return endpoint
    }

    /// The path below the server's base path and the query, escaped, or else the link.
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

    /// The same endpoint, sent with this token in place of the stored one.
    public func bearing(_ token: Secret) -> Endpoint {
        var endpoint = self
        endpoint.token = token
        return endpoint
    }

    /// The same request, with another way to read its answer.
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
    /// An endpoint that answers with JSON.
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
    /// An endpoint that answers with no content. A web page in its place means that something else answered.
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
