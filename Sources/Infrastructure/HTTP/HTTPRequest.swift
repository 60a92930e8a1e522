/// One HTTP request, with everything that the middleware and the transport need to send it.
public struct HTTPRequest: Sendable {
    public enum Method: String, Sendable {
        case get = "GET"
        case head = "HEAD"
        case post = "POST"
        case put = "PUT"
        case patch = "PATCH"
        case delete = "DELETE"

        public var isRead: Bool { self == .get || self == .head }
        /// Whether HTTP defines that sending the request twice has the same effect as sending it once.
        public var isIdempotent: Bool { self != .post && self != .patch }
    }

    /// The time limit for one attempt at a request.
    public enum Timeout: Equatable, Sendable {
        /// Limits the total time of the attempt.
        case whole(Duration)
        /// Limits the time in which no bytes are sent or received. Use this for uploads and downloads.
        case withoutProgress(Duration)

        public var duration: Duration {
            switch self {
            case .whole(let duration), .withoutProgress(let duration): duration
            }
        }
    }

    public static let defaultTimeout: Duration = .seconds(30)
    /// 64 MiB, in bytes.
    public static let defaultReplyLimit = 64 << 20

    public var method: Method
    /// The full URL, including the query.
    public var address: Address
    /// The headers that are not secret. `Content-Type` comes from `body`.
    public var headers: [String: String] = [:]
    /// Headers that are sent only to the origin of `address`, and are removed on a redirect to another origin.
    public var secretHeaders: [String: Secret] = [:]
    public var body: HTTPBody?
    /// By default, only the system's certificate authorities are trusted, and plain HTTP is allowed only to loopback
    /// addresses.
    public var trust = Trust()
    /// The timeout starts again for each attempt.
    public var timeout = Timeout.whole(defaultTimeout)
    /// The maximum size of the response body in bytes, after decompression.
    public var replyLimit = defaultReplyLimit
    /// If set, the body of a successful response is written to this file instead of being kept in memory.
    public var destination: String?
    /// Whether the middleware adds the stored access token, and refreshes it if the server rejects it.
    public var needsToken = false
    /// Statuses outside 2xx that are returned as a normal response instead of an error, such as 304.
    public var expectedStatuses: Set<HTTPStatus> = []
    /// Set this for the requests of a long job, such as an import. `Retry` then waits longer for a rate limit to end.
    public var isPartOfLongJob = false
    /// Called from any thread with the number of bytes transferred so far, and the total if it is known.
    public var onProgress: (@Sendable (Int, Int?) -> Void)?

    /// If set, receives the body of a successful response in chunks, and the body is not kept. The closure may be
    /// called from any thread.
    public var onBody: (@Sendable (UnsafeRawBufferPointer) throws(NetworkError) -> Void)?
    /// Keeps the query out of the log and out of error messages.
    public var hasSecretQuery = false
    private var isMarkedSafeToRepeat = false

    public init(_ method: Method = .get, _ address: Address) {
        self.method = method
        self.address = address
    }

    /// Whether sending this request twice is harmless. An `Idempotency-Key` header makes this true, so set that header
    /// only for a server that supports it.
    public var isSafeToRepeat: Bool {
        get { isMarkedSafeToRepeat || method.isIdempotent || headers["Idempotency-Key"] != nil }
        set { isMarkedSafeToRepeat = newValue }
    }

    /// The path and the query for logs and messages. A secret query is left out.
    package var shownTarget: String { hasSecretQuery ? String(address.target.prefix { $0 != "?" }) : address.target }

    /// Marks a request that no user is waiting for. The request is sent with the lowest priority of RFC 9218.
    public var isBackground: Bool {
        get { headers["Priority"] == "u=7" }
        set { headers["Priority"] = newValue ? "u=7" : nil }
    }

    /// Returns every header to send, including the secret ones. Throws if a header has a control character, because a
    /// line break could be used to inject more headers.
    public func wireHeaders() throws(NetworkError) -> [(name: String, value: String)] {
        var all = headers.map { (name: $0.key, value: $0.value) }
        all += secretHeaders.map { ($0.key, $0.value.revealed) }
        if let body { all.append(("Content-Type", body.contentType)) }
        let isControl = { (byte: UInt8) in byte < 0x20 && byte != 0x09 }
        if let bad = all.first(where: {
            $0.name.utf8.contains(where: isControl) || $0.value.utf8.contains(where: isControl)
        }) {
            throw NetworkError(.transport(.badRequest), cause: "a control character in the header \(bad.name)")
        }
        return all
    }
}

/// The TLS settings for one origin. The defaults trust only the system's certificate authorities (CAs).
public struct Trust: Equatable, Sendable {
    /// The path of a PEM file with the certificate authorities to trust. If nil, the system's CAs are used.
    public var authorityFile: String?
    /// The certificate pin: the SHA-256 digest of the public key that the server must have.
    public var pin: [UInt8]?
    /// Allows plain HTTP to hosts other than loopback.
    public var allowsHTTP: Bool

    public init(authorityFile: String? = nil, pin: [UInt8]? = nil, allowsHTTP: Bool = false) {
        self.authorityFile = authorityFile
        self.pin = pin
        self.allowsHTTP = allowsHTTP
    }
}
