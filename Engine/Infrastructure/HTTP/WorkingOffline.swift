public import Infrastructure

/// Lets no request leave. It stands before every other middleware, so that not even a token is read.
public struct WorkingOffline: HTTPMiddleware {
    public init() {}

    public func send(_ request: HTTPRequest, next: any HTTPTransport) throws(NetworkError) -> HTTPResponse {
        throw NetworkError(.transport(.workingOffline))
    }
}
