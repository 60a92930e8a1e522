/// An HTTP status code. Every code in the IANA registry has a name and an explanation. Any other code has only a
/// category.
public struct HTTPStatus: Hashable, Sendable, ExpressibleByIntegerLiteral, CustomStringConvertible {
    /// The class of a status, which is given by its first digit.
    public enum Category: Sendable {
        case informational, success, redirection, clientError, serverError
    }

    public let code: Int

    /// Accepts any number, including one that HTTP does not define.
    public init(_ code: Int) { self.code = code }
    public init(integerLiteral code: Int) { self.code = code }

    /// RFC 9110 asks a client to treat a code outside 100...599 as a server error.
    public var category: Category {
        switch code {
        case 100...199: .informational
        case 200...299: .success
        case 300...399: .redirection
        case 400...499: .clientError
        default: .serverError
        }
    }

    /// For example `Not Found`. Nil for a code that is not in the registry.
    public var name: String? { Self.registry[code]?.name }
    /// The meaning of the status in one sentence. Nil for a code that is not in the registry.
    public var explanation: String? { Self.registry[code]?.explanation }
    /// The code, followed by its name if it has one, as in `404 Not Found`.
    public var description: String { name.map { "\(code) \($0)" } ?? "\(code)" }

    private static let registry: [Int: (name: String, explanation: String)] = [
        100: ("Continue", "The client may send the rest of the request."),
        101: ("Switching Protocols", "The connection now speaks the protocol that was asked for."),
        102: ("Processing", "The server is still working on the request."),
        103: ("Early Hints", "Some headers of the final reply are sent ahead."),
        104: ("Upload Resumption Supported", "An interrupted upload can be continued."),
        200: ("OK", "The request succeeded."),
        201: ("Created", "The request made a new resource."),
        202: ("Accepted", "The request will be carried out later."),
        203: ("Non-Authoritative Information", "A proxy changed the successful reply."),
        204: ("No Content", "The request succeeded, and the reply has no body."),
        205: ("Reset Content", "The request succeeded, and the form may be cleared."),
        206: ("Partial Content", "The body is the range that was asked for."),
        207: ("Multi-Status", "The body holds a status for each of several resources."),
        208: ("Already Reported", "These members were listed earlier in the reply."),
        226: ("IM Used", "The body is a difference from an earlier version."),
        300: ("Multiple Choices", "The resource has several forms to choose from."),
        301: ("Moved Permanently", "The resource has a new address."),
        302: ("Found", "The resource is at another address for now."),
        303: ("See Other", "The result can be read at another address."),
        304: ("Not Modified", "The client's copy is still current."),
        305: ("Use Proxy", "A deprecated demand to go through a proxy."),
        306: ("Unused", "Reserved, and no longer sent."),
        307: ("Temporary Redirect", "Repeat the same request at another address, for now."),
        308: ("Permanent Redirect", "Repeat the same request at another address, from now on."),
        400: ("Bad Request", "The server finds the request faulty."),
        401: ("Unauthorized", "The request lacks valid credentials."),
        402: ("Payment Required", "Reserved for requests that must be paid for."),
        403: ("Forbidden", "The server understood the request and refuses it."),
        404: ("Not Found", "Nothing is at this address."),
        405: ("Method Not Allowed", "The resource does not take this method."),
        406: ("Not Acceptable", "The resource has no form that the client accepts."),
        407: ("Proxy Authentication Required", "The proxy wants credentials."),
        408: ("Request Timeout", "The request did not arrive in time."),
        409: ("Conflict", "The request does not fit the resource's state."),
        410: ("Gone", "The resource was removed for good."),
        411: ("Length Required", "The request must state its length."),
        412: ("Precondition Failed", "A condition in the request's headers is false."),
        413: ("Content Too Large", "The request's body is past the server's limit."),
        414: ("URI Too Long", "The address is past the server's limit."),
        415: ("Unsupported Media Type", "The server does not take a body of this type."),
        416: ("Range Not Satisfiable", "The range lies outside the resource."),
        417: ("Expectation Failed", "The server cannot meet the Expect header."),
        418: ("Unused", "Reserved, because of a joke about teapots."),
        421: ("Misdirected Request", "This server does not answer for that host."),
        422: ("Unprocessable Content", "The body is well formed, but its values are refused."),
        423: ("Locked", "The resource is locked."),
        424: ("Failed Dependency", "An action that this one needs has failed."),
        425: ("Too Early", "The server will not risk a replayed request."),
        426: ("Upgrade Required", "The client must switch to another protocol."),
        428: ("Precondition Required", "The request must be conditional."),
        429: ("Too Many Requests", "The client has gone past a rate limit."),
        431: ("Request Header Fields Too Large", "The headers are past the server's limit."),
        451: ("Unavailable For Legal Reasons", "The law keeps the server from answering."),
        500: ("Internal Server Error", "The server failed."),
        501: ("Not Implemented", "The server lacks what the request needs."),
        502: ("Bad Gateway", "A gateway got a faulty reply from the server behind it."),
        503: ("Service Unavailable", "The server is overloaded or under maintenance."),
        504: ("Gateway Timeout", "A gateway got no reply in time from the server behind it."),
        505: ("HTTP Version Not Supported", "The server does not speak this version of HTTP."),
        506: ("Variant Also Negotiates", "The server's content negotiation runs in a circle."),
        507: ("Insufficient Storage", "The server has no room for the result."),
        508: ("Loop Detected", "The server met an endless loop."),
        510: ("Not Extended", "An obsolete demand for an extension."),
        511: ("Network Authentication Required", "The network wants a sign-in first."),
    ]
}
