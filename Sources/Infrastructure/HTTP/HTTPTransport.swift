/// Sends one request once. It follows no redirect and judges no status: any reply is a success here.
public protocol HTTPTransport: Sendable {
    /// - Returns: The reply, whatever its status.
    /// - Throws: Why no whole reply came, and whether the request may have reached the server.
    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse
}

/// One concern that stands between the caller and the transport.
public protocol HTTPMiddleware: Sendable {
    /// - Returns: The reply from `next`, which may be asked more than once, or not at all.
    /// - Throws: What `next` throws, or its own refusal of the request or the reply.
    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse
}

extension HTTPTransport {
    /// This transport behind `middleware`, of which the first sees a request first.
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
