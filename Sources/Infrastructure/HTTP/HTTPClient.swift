/// Joins a server's configuration to a transport and the middleware in front of it.
public struct HTTPClient: Sendable {
    /// Turns each endpoint into a request.
    public let configuration: ServerConfiguration
    package let transport: any HTTPTransport
    package let middleware: [any HTTPMiddleware]
    package let stack: any HTTPTransport

    /// A request passes through `middleware` from first to last, and then reaches the transport.
    public init(configuration: ServerConfiguration, transport: any HTTPTransport, middleware: [any HTTPMiddleware]) {
        self.configuration = configuration
        self.transport = transport
        self.middleware = middleware
        stack = transport.behind(middleware)
    }

    /// Sets a call up. Nothing is sent until it is fired.
    public func call<Response>(_ endpoint: Endpoint<Response>) throws(NetworkError) -> Call<Response> {
        Call(request: try configuration.request(for: endpoint), read: endpoint.read, stack: stack)
    }
}

/// A request that is set up in one place and fired in another, any number of times.
public struct Call<Response>: Sendable {
    /// It may be changed before the call is fired, as to set another timeout.
    public var request: HTTPRequest
    let read: @Sendable (HTTPResponse) throws(NetworkError) -> Response
    let stack: any HTTPTransport

    package init(
        request: HTTPRequest, read: @escaping @Sendable (HTTPResponse) throws(NetworkError) -> Response,
        stack: any HTTPTransport
    ) {
        self.request = request
        self.read = read
        self.stack = stack
    }

    /// Sends the request through the middleware, and reads the reply. An error names the request.
    public func fire() async throws(NetworkError) -> Response {
        do { return try read(try await stack.send(request)) } catch {
            var error = error
            error.request = error.request ?? "\(request.method.rawValue) \(request.shownTarget)"
            throw error
        }
    }
}

extension [any HTTPMiddleware] {
    /// The standard order. The token is added outside the retries, so that a refresh has retry rules of its own;
    /// the log and the guard are inside the redirects, so that they see every hop.
    public static func standard(
        tokens: TokenRefresher?, secretHeaders: SecretHeaders? = nil, retry: Retry = Retry(),
        observers: [any HTTPObserver] = [], log: RequestLog? = nil
    ) -> Self {
        var retry = retry
        retry.observers = observers
        let all: [(any HTTPMiddleware)?] = [
            secretHeaders, tokens.map(Authentication.init), retry, StatusCheck(), Redirects(), log, PlainHTTPGuard(),
            Observation(observers),
        ]
        return all.compactMap { $0 }
    }
}
