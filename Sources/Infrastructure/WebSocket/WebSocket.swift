#if canImport(CWslay)
    import Foundation

    /// An open WebSocket. It pings a quiet server, and fails when a ping goes unanswered.
    public final class WebSocket: Sendable {
        public enum Message: Equatable, Sendable {
            case text(String)
            case binary([UInt8])
        }

        public static let messageLimit = 4 << 20
        private let connection: WebSocketConnection

        fileprivate init(_ connection: WebSocketConnection) { self.connection = connection }

        deinit { close() }

        public func send(_ message: Message) { connection.post { $0.outgoing.append(message) } }

        /// The next message, or nil once the socket has been closed in good order.
        public func receive() async throws(NetworkError) -> Message? {
            let result = await connection.incoming.first { _ in true }
            if Task.isCancelled { throw NetworkError(.transport(.cancelled)) }
            return try result?.get()
        }

        public func close() { connection.post { $0.isClosing = true } }
    }

    extension HTTPClient {
        /// Opens a WebSocket. The handshake passes through the middleware like any request, so it gets a token, a
        /// refresh and a line in the log. `quiet` is how long silence lasts before a ping, and a ping before a failure.
        public func webSocket(_ request: HTTPRequest, quiet: Duration = .seconds(8)) async throws(NetworkError)
            -> WebSocket
        {
            let opener = WebSocketOpener(quiet: quiet)
            var request = request
            request.expectedStatuses = [101]
            try await Call(request: request, read: { _ in }, stack: opener.behind(middleware)).fire()
            guard let socket = opener.socket.value else { throw NetworkError(.invalidResponse) }
            return socket
        }
    }

    private struct WebSocketOpener: HTTPTransport {
        let quiet: Duration
        let socket = Guarded<WebSocket?>(nil)

        func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
            let connection = WebSocketConnection(request, quiet: quiet)
            socket.update { $0 = WebSocket(connection) }
            let result = await withTaskCancellationHandler {
                await withCheckedContinuation { opened in
                    onOwnThread { connection.run { opened.resume(returning: $0) } }
                }
            } onCancel: {
                connection.post { $0.isClosing = true }
            }
            return try result.get()
        }
    }
#endif
