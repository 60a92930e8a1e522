public import StrataInfrastructure

public enum WebSocketMessage: Equatable, Sendable {
    case text(String)
    case binary([UInt8])

    /// The maximum size of a received message: 4 MiB.
    public static let limit = 4 << 20
}

/// An open WebSocket. The socket pings a silent server, and fails if the ping is not answered. It closes when it is
/// deallocated.
public protocol WebSocket: Sendable {
    func send(_ message: WebSocketMessage)
    /// - Returns: The next message, or nil after the socket was closed normally.
    /// - Throws: The error that broke the connection.
    func receive() async throws(NetworkError) -> WebSocketMessage?
    func close()
}

/// A transport that can also open WebSockets.
public protocol WebSocketTransport: HTTPTransport {
    /// - Parameter quiet: How long the server may be silent before a ping is sent, and how long the pong may take.
    /// - Returns: The response to the handshake, and the socket. The socket is open only if the status is 101.
    /// - Throws: The reason why no response arrived.
    func openWebSocket(_ request: HTTPRequest, quiet: Duration) async throws(NetworkError) -> (
        HTTPResponse, any WebSocket
    )
}

extension HTTPClient {
    /// Whether the transport can open WebSockets. If not, `webSocket` throws.
    public var hasWebSockets: Bool { transport is any WebSocketTransport }

    /// Opens a WebSocket. The handshake passes through the middleware like any other request, so it gets the access
    /// token, a token refresh if needed, and a line in the log.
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

/// The transport behind the middleware during a handshake. Middleware can return only a response, so this type keeps
/// the opened socket for the caller.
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
