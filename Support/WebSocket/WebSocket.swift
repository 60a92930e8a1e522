public import StrataInfrastructure

/// What a WebSocket carries.
public enum WebSocketMessage: Equatable, Sendable {
    case text(String)
    case binary([UInt8])

    /// The most bytes that a received message may have: 4 MiB.
    public static let limit = 4 << 20
}

/// An open WebSocket. It pings a quiet server, and fails when a ping goes unanswered. Dropping it closes it.
public protocol WebSocket: Sendable {
    func send(_ message: WebSocketMessage)
    /// - Returns: The next message, or nil once the socket has been closed in good order.
    /// - Throws: What broke the connection.
    func receive() async throws(NetworkError) -> WebSocketMessage?
    func close()
}

/// A transport that can open WebSockets too.
public protocol WebSocketTransport: HTTPTransport {
    /// - Parameter quiet: How long silence lasts before a ping, and a ping before a failure.
    /// - Returns: The reply to the handshake, and the socket, which is open only if that is a 101.
    /// - Throws: Why no reply came.
    func openWebSocket(_ request: HTTPRequest, quiet: Duration) async throws(NetworkError) -> (
        HTTPResponse, any WebSocket
    )
}

extension HTTPClient {
    /// Whether the transport can open one. If not, `webSocket` throws.
    public var hasWebSockets: Bool { transport is any WebSocketTransport }

    /// Opens a WebSocket. The handshake passes through the middleware like any request, so it gets a token, a refresh
    /// and a line in the log.
    public func webSocket(_ request: HTTPRequest, quiet: Duration = .seconds(8)) async throws(NetworkError)
        -> any WebSocket
    {
        guard let transport = transport as? any WebSocketTransport else { throw NetworkError(.transport(.badRequest)) }
        let opener = WebSocketOpener(transport: transport, quiet: quiet)
        var request = request
        request.expectedStatuses = [101]
        try await Call(request: request, read: { _ in }, stack: opener.behind(middleware)).fire()
        guard let socket = opener.socket.value else { throw NetworkError(.invalidResponse) }
        return socket
    }
}

/// Stands at the end of the middleware, and keeps the socket that only a reply can pass through.
private struct WebSocketOpener: HTTPTransport {
    let transport: any WebSocketTransport
    let quiet: Duration
    let socket = Guarded<(any WebSocket)?>(nil)

    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        let (reply, opened) = try await transport.openWebSocket(request, quiet: quiet)
        socket.update { $0 = reply.status == 101 ? opened : nil }
        return reply
    }
}
