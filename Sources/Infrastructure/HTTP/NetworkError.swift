/// Describes why a request failed, in terms of HTTP and the network. The Data layer converts it to an `AppError`.
public struct NetworkError: Error, Sendable, CustomStringConvertible {
    public enum Reason: Sendable {
        case transport(TransportFailure)
        case status(HTTPResponse)
        /// The response was not valid HTTP, or violated the WebSocket protocol.
        case invalidResponse
        case emptyBody
        case tooLarge(limit: Int)
        case decoding(DecodingFailure)
        case redirect(RedirectFailure)
        /// There is no token to send, or the server rejected the refresh token.
        case signedOut
        /// The tokens, or a file to send or receive, could not be read or written.
        case storage(StorageError)
    }

    /// The reasons why no complete response arrived.
    public enum TransportFailure: CaseIterable, Sendable {
        case badRequest
        case workingOffline
        case nameNotFound, refused, timedOut, connectionLost, cancelled, plainHTTP
        case tlsCertificate, tlsHostName, tlsPin, tlsHandshake, tlsAuthorityFile
    }

    /// The reasons why a body could not be decoded.
    public enum DecodingFailure: Equatable, Sendable {
        case html, notJSON
        case tooManyValues(limit: Int)
        /// The path of a field that is missing or has the wrong type or format.
        case field(String)
    }

    /// The reasons why a redirect was not followed.
    public enum RedirectFailure: Equatable, Sendable {
        case tooMany(limit: Int)
        case toPlainHTTP
        /// Following the redirect would have turned a write into a GET or sent its body to another origin, or the new
        /// location is not an HTTP URL.
        case notFollowed
    }

    public let reason: Reason
    /// Whether the server may have received and processed this attempt or an earlier one.
    public var mayHaveBeenSaved: Bool
    /// The underlying message, for example from libcurl. The log and the `why` command show it.
    public let cause: String?
    /// The method and the path of the request that failed.
    public var request: String?
    /// Describes the proxy, if the proxy was unreachable and not the server. The text never contains a password.
    public var proxy: String?
    /// The number of attempts, including the first.
    public var attempts = 1
    /// True if the token refresh failed, and not the caller's own request.
    public var isFromRefresh = false
    /// The source file that created the error. The `why` command shows it together with `line`.
    public let file: String
    public let line: Int

    /// Set `mayHaveBeenSaved` if the request was already sent. `file` and `line` default to the caller's location.
    public init(
        _ reason: Reason, mayHaveBeenSaved: Bool = false, cause: String? = nil, file: String = #fileID,
        line: Int = #line
    ) {
        self.reason = reason
        self.mayHaveBeenSaved = mayHaveBeenSaved
        self.cause = cause
        self.file = file
        self.line = line
    }

    /// A copy that is marked as a failure of the token refresh, so it is not taken as the server's answer to the
    /// caller's own request.
    public var fromRefresh: NetworkError {
        var error = self
        error.isFromRefresh = true
        error.mayHaveBeenSaved = false
        return error
    }

    /// The response if the reason is `status`, and nil otherwise.
    public var response: HTTPResponse? { if case .status(let response) = reason { response } else { nil } }
    public var transportFailure: TransportFailure? { if case .transport(let failure) = reason { failure } else { nil } }

    /// The reason, formatted like Swift code.
    public var description: String {
        switch reason {
        case .transport(let failure): "transport(.\(failure))"
        case .status(let response): "status(\(response.status.code))"
        case .invalidResponse: "invalidResponse"
        case .emptyBody: "emptyBody"
        case .tooLarge(let limit): "tooLarge(limit: \(limit))"
        case .decoding(let failure): "decoding(.\(failure))"
        case .redirect(let failure): "redirect(.\(failure))"
        case .signedOut: "signedOut"
        case .storage(let error): "storage(.\(error.reason))"
        }
    }

    /// The response's status if there is one. Otherwise the reason, followed by the underlying cause.
    public var detail: String { response?.description ?? description + (cause.map { ": \($0)" } ?? "") }
}
