import Foundation
import StrataCCivetweb

/// Wraps civetweb, a C web server, and passes each request to the router. The class is `@unchecked Sendable` because
/// its C context is set once and is thread-safe.
final class WebServer: @unchecked Sendable {
    private let router: Router
    private var context: OpaquePointer?

    init?(port: Int, threads: Int, router: Router) {
        self.router = router
        let options = [
            "listening_ports", "127.0.0.1:\(port)", "num_threads", "\(threads)", "decode_url", "no",
            "enable_keep_alive", "yes", "keep_alive_timeout_ms", "30000", "enable_websocket_ping_pong", "yes",
            // Without this option, each response on a reused connection waits 40 ms for a TCP acknowledgement.
            "tcp_nodelay", "1",
        ].map { (text: String) in UnsafePointer(strdup(text)) }
        defer { for option in options { free(UnsafeMutablePointer(mutating: option)) } }
        var callbacks = mg_callbacks()
        callbacks.log_message = { _, _ in 1 }
        callbacks.begin_request = { WebServer.owner(of: $0)?.router.handle(Exchange($0)) == .upgrade ? 0 : 200 }

        var terminated = options + [nil]
        let server = Unmanaged.passRetained(self)
        context = mg_start(&callbacks, server.toOpaque(), &terminated)
        guard context != nil else {
            server.release()
            return nil
        }
        mg_set_websocket_handler(
            context, "/", nil,
            { connection, _ in WebServer.owner(of: connection)?.router.events.open(Socket(connection)) },
            { _, opcode, _, _, _ in opcode & 0xF == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE ? 0 : 1 },
            { connection, _ in WebServer.owner(of: connection)?.router.events.close(Socket(connection)) }, nil)
    }

    var port: Int {
        var listening = mg_server_port()
        mg_get_server_ports(context, 1, &listening)
        return Int(listening.port)
    }

    func stop() {
        mg_stop(context)
        Unmanaged.passUnretained(self).release()
    }

    private static func owner(of connection: OpaquePointer?) -> WebServer? {
        mg_get_user_context_data(connection).map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }
}

/// A connection that is a WebSocket, or is about to become one. The struct is `@unchecked Sendable` because civetweb
/// locks the connection for each write.
struct Socket: Hashable, @unchecked Sendable {
    private let connection: OpaquePointer?

    init(_ connection: OpaquePointer?) { self.connection = connection }

    func send(_ text: String) { mg_websocket_write(connection, Int32(MG_WEBSOCKET_OPCODE_TEXT), text, text.utf8.count) }
    func sendClose() { mg_websocket_write(connection, Int32(MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE), "", 0) }
}
