/// Creates the calls to one server. The client combines the server's configuration, the middleware and a transport.
public struct HTTPClient: Sendable {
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

    /// Prepares a call. Nothing is sent until you call `fire()` on it.
    public func call<Response>(_ endpoint: Endpoint<Response>) throws(NetworkError) -> Call<Response> {
        Call(request: try configuration.request(for: endpoint), read: endpoint.read, stack: stack)
    }
}

/// A prepared request. A call can be created in one place and sent from another, any number of times.
public struct Call<Response>: Sendable {
    /// You may change the request before `fire()`, for example to set another timeout.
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

    /// Sends the request through the middleware, and decodes the response. A thrown error names the request.
    public func fire() async throws(NetworkError) -> Response {
        do { return try read(try await stack.send(request)) } catch {
            var error = error
            error.request = error.request ?? "\(request.method.rawValue) \(request.shownTarget)"
            throw error
        }
    }
}

extension [any HTTPMiddleware] {
    /// The standard middleware, in the sequence that a request passes through it.
    ///
    /// `Authentication` comes before `Retry`, so that a token refresh is retried by its own rules. The log and
    /// `PlainHTTPGuard` come after `Redirects`, so that they see every redirected request.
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
