public import StrataInfrastructure

/// Blocks every request. It comes before all other middleware, so that not even a token is read.
public struct WorkingOffline: HTTPMiddleware {
    /// Creates the middleware. To work online, leave it out of the stack.
    public init() {}

    /// Always throws `workingOffline`, and never calls `next`.
    public func send(_ request: HTTPRequest, next: any HTTPTransport) throws(NetworkError) -> HTTPResponse {
        throw NetworkError(.transport(.workingOffline))
    }
}
