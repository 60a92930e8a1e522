/// Sends one request once. It follows no redirect and judges no status: any reply is a success here.
public protocol HTTPTransport: Sendable {
    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse
}

/// One concern that stands between the caller and the transport.
public protocol HTTPMiddleware: Sendable {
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
