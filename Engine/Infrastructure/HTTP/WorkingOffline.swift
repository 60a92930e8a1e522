public import StrataInfrastructure

/// Lets no request leave. It stands before every other middleware, so that not even a token is read.
public struct WorkingOffline: HTTPMiddleware {
    /// It has nothing to set. To work online, leave it out of the stack.
    public init() {}

    /// Always throws `workingOffline`, and never calls `next`.
    public func send(_ request: HTTPRequest, next: any HTTPTransport) throws(NetworkError) -> HTTPResponse {
        throw NetworkError(.transport(.workingOffline))
    }
}
