/// Sends one request once. A transport does not follow redirects or check the status: it returns every response.
public protocol HTTPTransport: Sendable {
    /// - Returns: The response, whatever its status is.
    /// - Throws: An error that says why no complete response arrived, and whether the server may have received the
    ///   request.
    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse
}

/// One step between the caller and the transport, such as authentication, retrying or logging.
public protocol HTTPMiddleware: Sendable {
    /// - Returns: The response from `next`. A middleware may call `next` more than once, or not at all.
    /// - Throws: The error from `next`, or the middleware's own error if it rejects the request or the response.
    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse
}

extension HTTPTransport {
    /// Returns a transport that passes each request through `middleware`, from first to last, and then to this one.
    public func behind(_ middleware: [any HTTPMiddleware]) -> any HTTPTransport {
        middleware.reversed().reduce(self) { next, first in Link(first: first, next: next) }
    }
}

private struct Link: HTTPTransport {
    let first: any HTTPMiddleware
    let next: any HTTPTransport

    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        try await first.send(request, next: next)
    }
}
