#if os(Linux) || os(macOS)
    public import StrataInfrastructure
    public import StrataWebSocket

    extension CurlTransport: WebSocketTransport {
        /// Runs the connection on its own thread. The socket is open only if the response's status is 101.
        public func openWebSocket(_ request: HTTPRequest, quiet: Duration) async throws(NetworkError) -> (
            HTTPResponse, any WebSocket
        ) {
            let connection = WebSocketConnection(request, quiet: quiet)
            let socket = WslaySocket(connection)
            let result = await withTaskCancellationHandler {
                await withCheckedContinuation { opened in
                    onOwnThread { connection.run { opened.resume(returning: $0) } }
                }
            } onCancel: {
                socket.close()
            }
            return (try result.get(), socket)
        }
    }

    private final class WslaySocket: WebSocket {
        private let connection: WebSocketConnection

        init(_ connection: WebSocketConnection) { self.connection = connection }
        deinit { close() }

        func send(_ message: WebSocketMessage) { connection.post { $0.outgoing.append(message) } }

        func receive() async throws(NetworkError) -> WebSocketMessage? {
            let result = await connection.incoming.first { _ in true }
            if Task.isCancelled { throw NetworkError(.transport(.cancelled)) }
            return try result?.get()
        }

        func close() { connection.post { $0.isClosing = true } }
    }
#endif
