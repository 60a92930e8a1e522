import Foundation

/// A proxy in front of a real server. A test's rule may answer in the server's place, or change its answer.
final class Gateway: Sendable {
    /// `forward` asks the real server. A rule that returns nil lets the request through.
    typealias Rule = @Sendable (ScriptedServer.Request, _ forward: () -> Reply) -> ScriptedServer.Answer?

    struct Reply {
        let status: Int
        let body: Data

        var answer: ScriptedServer.Answer { .http(status, body) }

        func replacing(_ text: String, with other: String) -> ScriptedServer.Answer {
            .http(status, String(decoding: body, as: UTF8.self).replacing(text, with: other))
        }
    }

    let url: String
    private let server: ScriptedServer
    private let rule = Shared<Rule?>(nil)

    init(to url: String) {
        let target = URLComponents(string: url)!
        server = ScriptedServer { [rule] request in
            let forward = { Self.forward(request, to: target.port!) }
            return rule.value?(request, forward) ?? forward().answer
        }
        self.url = server.url + target.path
    }

    var requests: [ScriptedServer.Request] { server.requests }

    func apply(_ new: @escaping Rule) { rule.update { $0 = new } }
    func clear() { rule.update { $0 = nil } }

    private static func forward(_ request: ScriptedServer.Request, to port: Int) -> Reply {
        let socket = ScriptedServer.connection(to: port)
        defer { close(socket) }
        // HTTP/1.0 has no chunks.
        let head =
            request.head.replacing("Connection: keep-alive\r\n", with: "").replacing(
                "Expect: 100-continue\r\n", with: ""
            ).replacing(
                " HTTP/1.1\r\n", with: " HTTP/1.0\r\n"
            )
            .dropLast() + "Connection: close\r\n\r\n"
        _ = (Data(head.utf8) + request.body).withUnsafeBytes {
            send(socket, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
        }
        let reply = FileHandle(fileDescriptor: socket).readDataToEndOfFile()
        let bodyStart = reply.range(of: Data("\r\n\r\n".utf8))?.upperBound ?? reply.endIndex
        return Reply(
            status: Int(String(decoding: reply.dropFirst(9).prefix(3), as: UTF8.self)) ?? 502, body: reply[bodyStart...]
        )
    }
}

/// A server, a gateway in front of it, and a user who goes through that.
struct Setup {
    let server: Served
    let gateway: Gateway
    let machine: Machine

    init() async throws {
        server = try await Served()
        gateway = Gateway(to: server.url)
        machine = try await Machine.registered(on: gateway.url)
    }

    /// The same user on a machine that reaches the server directly.
    func other() async throws -> Machine { try await Machine.signedIn(to: server.url) }
}

/// Holds a server's thread until the test lets it go.
final class Latch: Sendable {
    private let gate = DispatchSemaphore(value: 0)
    private let arrivals = Shared(0)

    /// Only the first caller is held.
    func hold() {
        let isFirst = arrivals.update {
            $0 += 1
            return $0 == 1
        }
        if isFirst { gate.wait() }
    }

    func waitUntilHeld() async throws { try await eventually("a request to be held") { arrivals.value > 0 } }
    func release() { gate.signal() }
}
