/// One request, ready for a transport.
public struct HTTPRequest: Sendable {
    /// The raw value is the word on the wire.
    public enum Method: String, Sendable {
        case get = "GET"
        case head = "HEAD"
        case post = "POST"
        case put = "PUT"
        case patch = "PATCH"
        case delete = "DELETE"

        /// True for GET and HEAD.
        public var isRead: Bool { self == .get || self == .head }
        /// Whether HTTP says that twice has the effect of once: all but POST and PATCH.
        public var isIdempotent: Bool { self != .post && self != .patch }
    }

    /// When an attempt is given up: after a time in all, or after a time in which nothing moved.
    public enum Timeout: Equatable, Sendable {
        case whole(Duration)
        /// For transfers, which may take any time as long as they move.
        case withoutProgress(Duration)

        /// The length, whichever kind it is.
        public var duration: Duration {
            switch self {
            case .whole(let duration), .withoutProgress(let duration): duration
            }
        }
    }

    /// For one attempt, from start to end.
    public static let defaultTimeout: Duration = .seconds(30)
    /// In bytes: 64 MiB.
    public static let defaultReplyLimit = 64 << 20

    /// The default is GET.
    public var method: Method
    /// The whole URL, with its query.
    public var address: Address
    /// Those that are no secret. `Content-Type` comes from the body.
    public var headers: [String: String] = [:]
    /// Headers that only the origin of `address` may see.
    public var secretHeaders: [String: Secret] = [:]
    /// Nil to send none.
    public var body: HTTPBody?
    /// By default, only the system's authorities are trusted, and plain http goes only to loopback.
    public var trust = Trust()
    /// Each attempt has this time anew.
    public var timeout = Timeout.whole(defaultTimeout)
    /// The most bytes that the reply's body may have, after decompression.
    public var replyLimit = defaultReplyLimit
    /// A file that takes a successful reply's body, which then is not held in memory.
    public var destination: String?
    /// Whether the middleware is to add the stored token, and renew it if it is refused.
    public var needsToken = false
    /// Statuses other than 2xx that are an answer and not a failure, such as 304.
    public var expectedStatuses: Set<HTTPStatus> = []
    /// Set for one of the many requests of a job such as an import, which waits out a rate limit.
    public var isPartOfLongJob = false
    /// Called from any thread with the bytes moved so far, and the total if it is known.
    public var onProgress: (@Sendable (Int, Int?) -> Void)?

    /// Takes a successful reply's body as it comes, and then none of it is kept. It is called from any thread.
    public var onBody: (@Sendable (UnsafeRawBufferPointer) throws(NetworkError) -> Void)?
    /// Keeps the query out of the log and of errors.
    public var hasSecretQuery = false
    private var isMarkedSafeToRepeat = false

    /// A request with no headers, body or token, and the default limits.
    public init(_ method: Method = .get, _ address: Address) {
        self.method = method
        self.address = address
    }

    /// Whether a second copy of this request can do no harm. Set the key only for a server that honours it.
    public var isSafeToRepeat: Bool {
        get { isMarkedSafeToRepeat || method.isIdempotent || headers["Idempotency-Key"] != nil }
        set { isMarkedSafeToRepeat = newValue }
    }

    /// The path and the query, as they may be shown.
    package var shownTarget: String { hasSecretQuery ? String(address.target.prefix { $0 != "?" }) : address.target }

    /// RFC 9218's lowest urgency, for work that no user is waiting for.
    public var isBackground: Bool {
        get { headers["Priority"] == "u=7" }
        set { headers["Priority"] = newValue ? "u=7" : nil }
    }

    /// Every header as it goes on the wire. A line break would let a value forge further headers, so it is refused.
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

/// How far one origin is trusted, beyond the system's certificate authorities.
public struct Trust: Equatable, Sendable {
    /// The path of a PEM file of certificate authorities to trust. Nil for the system's.
    public var authorityFile: String?
    /// The SHA-256 digest of the public key that the server must have.
    public var pin: [UInt8]?
    /// Permits plain http beyond loopback.
    public var allowsHTTP: Bool

    /// With no arguments, it adds nothing to the system's trust.
    public init(authorityFile: String? = nil, pin: [UInt8]? = nil, allowsHTTP: Bool = false) {
        self.authorityFile = authorityFile
        self.pin = pin
        self.allowsHTTP = allowsHTTP
    }
}
