/// Why a request failed, in the network's own terms.
public struct NetworkError: Error, Sendable, CustomStringConvertible {
    /// The kind of failure, with what is known about it.
    public enum Reason: Sendable {
        case transport(TransportFailure)
        case status(HTTPResponse)
        /// The reply was not HTTP, or broke the WebSocket protocol.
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

    /// Why no whole reply came.
    public enum TransportFailure: CaseIterable, Sendable {
        case badRequest
        case workingOffline
        case nameNotFound, refused, timedOut, connectionLost, cancelled, plainHTTP
        case tlsCertificate, tlsHostName, tlsPin, tlsHandshake, tlsAuthorityFile
    }

    /// Why a body could not be read as what was expected.
    public enum DecodingFailure: Equatable, Sendable {
        case html, notJSON
        case tooManyValues(limit: Int)
        /// The path of a field that is missing or has the wrong shape.
        case field(String)
    }

    /// Why a redirect was not followed.
    public enum RedirectFailure: Equatable, Sendable {
        case tooMany(limit: Int)
        case toPlainHTTP
        /// Following it would have turned a write into a read, or sent its body elsewhere.
        case notFollowed
    }

    /// What went wrong, for code to decide by.
    public let reason: Reason
    /// Whether this attempt, or an earlier one, may have reached the server and been acted on.
    public var mayHaveBeenSaved: Bool
    /// The library's own words, for the log and for `why`.
    public let cause: String?
    /// The method and address.
    public var request: String?
    /// Set when it was a proxy that could not be reached, and not the server. It never holds a password.
    public var proxy: String?
    /// How often the request was tried, counting the first time.
    public var attempts = 1
    /// Set when it was the token refresh that failed, and not the request that was asked for.
    public var isFromRefresh = false
    /// The source file that made the error, for `why`.
    public let file: String
    /// The line in `file`.
    public let line: Int

    /// Set `mayHaveBeenSaved` once the request has left. Leave `file` and `line` out, and they are the caller's.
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

    /// The same failure, marked as no verdict on the request that was asked for.
    public var fromRefresh: NetworkError {
        var error = self
        error.isFromRefresh = true
        error.mayHaveBeenSaved = false
        return error
    }

    /// The reply, if its status was the failure. Otherwise nil.
    public var response: HTTPResponse? { if case .status(let response) = reason { response } else { nil } }
    /// Nil unless the reason is `transport`.
    public var transportFailure: TransportFailure? { if case .transport(let failure) = reason { failure } else { nil } }

    /// The reason as it is spelled in code.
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

    /// What happened, with the underlying cause.
    public var detail: String { response?.description ?? description + (cause.map { ": \($0)" } ?? "") }
}
