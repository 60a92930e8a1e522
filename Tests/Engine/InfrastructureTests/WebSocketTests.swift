import Foundation
import StrataWebSocket
import Testing

@testable import EngineInfrastructure
@testable import StrataInfrastructure
@testable import StrataTestSupport

/// Against Python's `websockets`.
@Suite(.enabled(if: Project.hasPeers))
final class WebSocketTests {
    private var peer: Child?

    private func connect(tls: Certificate? = nil, quiet: Duration = .seconds(30)) async throws -> any WebSocket {
        let peer = try Child(
            [Project.python!, Project.root + "/Tests/Engine/Peers/websocket_peer.py"]
                + (tls.map { [$0.file, $0.key] } ?? []))
        self.peer = peer
        var server = ServerConfiguration(
            url: "\(tls == nil ? "http" : "https")://127.0.0.1:\(try await peer.firstLine())")!
        server.trust.authorityFile = tls?.file
        let client = HTTPClient(configuration: server, transport: CurlTransport(), middleware: .standard(tokens: nil))
        return try await client.webSocket(try server.request(for: Endpoint<Void>(.get, ["events"])), quiet: quiet)
    }

    @Test(arguments: [false, true])
    func textAndBytesTravelBothWays(isSecure: Bool) async throws {
        let socket = try await connect(tls: isSecure ? try await Certificate() : nil)
        for message in [
            WebSocketMessage.text("한글 🌻"), .text(""), .binary([0, 255]),
            .binary([UInt8](repeating: 7, count: 300_000)),
        ] {
            socket.send(message)
            #expect(try await socket.receive() == message)
        }
        socket.close()
        #expect(try await socket.receive() == nil)
    }

    @Test func joinsFragmentsAnswersPingsAndHeedsAClose() async throws {
        let socket = try await connect()
        for (order, answer) in [("fragments", "한글 in pieces"), ("ping", "got a pong"), ("close", nil)] {
            socket.send(.text(order))
            #expect(try await socket.receive() == answer.map(WebSocketMessage.text))
        }
    }

    @Test(arguments: [
        ("abort", "transport(.connectionLost)"), ("go deaf", "transport(.timedOut)"),
        ("size 4194305", "tooLarge(limit: 4194304)"),
    ])
    func aBadEndingIsAFailure(order: String, failure: String) async throws {
        let socket = try await connect(quiet: order == "go deaf" ? .milliseconds(100) : .seconds(30))
        socket.send(.text(order))
        #expect(await #expect(throws: NetworkError.self) { try await socket.receive() }?.description == failure)
    }

    @Test func aMessageAtTheLimitArrives() async throws {
        let socket = try await connect()
        socket.send(.text("size 4194304"))
        #expect(try await socket.receive() == .binary([UInt8](repeating: 0, count: 4 << 20)))
    }
}

struct HandshakeTests {
    /// The key and its answer are RFC 6455's example.
    private let reply =
        "HTTP/1.1 101 OK\r\nupgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n"

    private func opens(_ bytes: [UInt8]) -> Bool {
        var handshake = WebSocketHandshake(key: "dGhlIHNhbXBsZSBub25jZQ==")
        do { for byte in bytes { if let response = try handshake.take(byte) { return response.status == 101 } } } catch
        {}
        return false
    }

    @Test func noDamagedReplyOpensUnlessItStillProvesTheKey() {
        #expect(opens(Array(reply.utf8)))
        var random = SeededRandom(seed: 1)
        for _ in 0..<2_000 {
            var bytes = Array(reply.utf8)
            for _ in 1...random.number(1...3) {
                bytes[random.number(0...bytes.count - 1)] = UInt8(random.number(0...255))
            }
            let text = String(decoding: bytes, as: UTF8.self)
            #expect(
                !opens(bytes)
                    || text.contains("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=") && text.lowercased().contains("websocket"))
        }
    }
}
