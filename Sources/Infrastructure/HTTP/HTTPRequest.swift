/// One request, ready for a transport.
public struct HTTPRequest: Sendable {
    public enum Method: String, Sendable {
        case get = "GET"
        case head = "HEAD"
        case post = "POST"
        case put = "PUT"
        case patch = "PATCH"
        case delete = "DELETE"

        public var isRead: Bool { self == .get || self == .head }
        public var isIdempotent: Bool { self != .post && self != .patch }
    }

    public enum Timeout: Equatable, Sendable {
        case whole(Duration)
        /// For transfers, which may take any time as long as they move.
        case withoutProgress(Duration)

        public var duration: Duration {
            switch self {
            case .whole(let duration), .withoutProgress(let duration): duration
            }
        }
    }

    public static let defaultTimeout: Duration = .seconds(30)
    public static let defaultReplyLimit = 64 << 20

    public var method: Method
    public var address: Address
    public var headers: [String: String] = [:]
    /// Headers that only the origin of `address` may see.
    public var secretHeaders: [String: Secret] = [:]
    public var body: HTTPBody?
    public var trust = Trust()
    public var timeout = Timeout.whole(defaultTimeout)
    /// The most bytes that the reply's body may have, after decompression.
    public var replyLimit = defaultReplyLimit
    /// A file that takes a successful reply's body, which then is not held in memory.
    public var destination: String?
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
    public var authorityFile: String?
    /// The SHA-256 digest of the public key that the server must have.
    public var pin: [UInt8]?
    /// Permits plain http beyond loopback.
    public var allowsHTTP: Bool

    public init(authorityFile: String? = nil, pin: [UInt8]? = nil, allowsHTTP: Bool = false) {
        self.authorityFile = authorityFile
        self.pin = pin
        self.allowsHTTP = allowsHTTP
    }
}
