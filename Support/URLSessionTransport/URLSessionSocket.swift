// WebSockets for `URLSessionTransport`, on Apple's platforms only. On Linux, URLSession needs a libcurl with WebSocket
// support, which Debian's libcurl does not have.
#if os(macOS) || os(iOS)
    import Foundation
    public import StrataInfrastructure
    public import StrataWebSocket

    extension URLSessionTransport: WebSocketTransport {
        /// Opens the request's address with the ws or wss scheme. `quiet` is both the time between pings and the time
        /// that a pong may take.
        public func openWebSocket(_ request: HTTPRequest, quiet: Duration) async throws(NetworkError) -> (
            HTTPResponse, any WebSocket
        ) {
            var opening = try URLRequest(request)
            opening.url = URL(string: "ws" + request.address.description.dropFirst("http".count))
            let task = session.webSocketTask(with: opening)
            task.maximumMessageSize = WebSocketMessage.limit
            let reply = try await run(task, for: request)
            return (reply, URLSessionSocket(task, quiet: quiet))
        }
    }

    extension SessionDelegate: URLSessionWebSocketDelegate {
        func urlSession(
            _ session: URLSession, webSocketTask task: URLSessionWebSocketTask, didOpenWithProtocol: String?
        ) {
            finish(task, with: task.response)
        }
    }

    private final class URLSessionSocket: WebSocket {
        private let task: URLSessionWebSocketTask
        private let pinging: Task<Void, Never>

        init(_ task: URLSessionWebSocketTask, quiet: Duration) {
            self.task = task
            pinging = Task {
                let isAwaitingPong = Guarded(false)
                while (try? await Task.sleep(for: quiet)) != nil {
                    guard !isAwaitingPong.value else { return task.cancel() }
                    isAwaitingPong.update { $0 = true }
                    task.sendPing { error in isAwaitingPong.update { $0 = error != nil } }
                }
            }
        }

        deinit { close() }

        /// A failure to send is reported by `receive()`.
        func send(_ message: WebSocketMessage) {
            switch message {
            case .text(let text): task.send(.string(text)) { _ in }
            case .binary(let bytes): task.send(.data(Data(bytes))) { _ in }
            }
        }

        func receive() async throws(NetworkError) -> WebSocketMessage? {
            do {
                let message = try await withTaskCancellationHandler {
                    try await task.receive()
                } onCancel: {
                    close()
                }
                if case .string(let text) = message { return .text(text) }
                if case .data(let data) = message { return .binary([UInt8](data)) }
                return .binary([])
            } catch {
                if Task.isCancelled { throw NetworkError(.transport(.cancelled)) }
                // URLSession also reports a normal close as an error, but then the task has a close code.
                guard task.closeCode == .invalid else { return nil }
                throw NetworkError(.transport(.connectionLost), cause: error.localizedDescription)
            }
        }

        func close() {
            pinging.cancel()
            task.cancel(with: .normalClosure, reason: nil)
        }
    }
#endif
