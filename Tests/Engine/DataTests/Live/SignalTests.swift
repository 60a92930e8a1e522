import EngineDomain
import StrataEndpoints
import StrataShopData
import StrataWebSocket
import Testing

@testable import EngineData
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct SignalTests {
    /// Its socket has two messages, and then closes. Its event stream has one event.
    private struct Server: WebSocketTransport, WebSocket {
        var status = HTTPStatus(101)
        let left = Shared(2)
        let bodies = Shared<[String]>([])

        func openWebSocket(_ request: HTTPRequest, quiet: Duration) -> (HTTPResponse, any WebSocket) {
            (HTTPResponse(status), self)
        }
        func receive() -> WebSocketMessage? {
            left.update {
                $0 -= 1
                return $0 < 0 ? nil : .text("")
            }
        }
        func send(_ message: WebSocketMessage) {}
        func close() {}

        func send(_ request: HTTPRequest) -> HTTPResponse {
            Array("id:c1\nevent:PB_CONNECT\ndata:{\"clientId\":\"c1\"}\n\n".utf8).withUnsafeBytes {
                _ = try? request.onBody?($0)
            }
            if let body = request.bodyText { bodies.update { $0.append(body) } }
            return HTTPResponse(204)
        }

        func api(_ backend: any Backend) -> APIClient {
            let client = HTTPClient(
                configuration: ServerConfiguration(url: "https://a.test")!, transport: self, middleware: [StatusCheck()]
            )
            return APIClient(client: client, backend: backend, hasAccount: true)
        }
    }

    let signals = Shared(0)

    @Test func aSocketSignalsWhenItOpensAndForEachMessage() async throws {
        try await #require(WebSocketSignal(api: Server().api(ReferenceBackend.forEngine))).listen {
            signals.update { $0 += 1 }
        }
        #expect(signals.value == 3)
    }

    @Test func aRefusedHandshakeIsMapped() async throws {
        let signal = try #require(WebSocketSignal(api: Server(status: 403).api(ReferenceBackend.forEngine)))
        await #expect(throws: AppError.forbidden) { try await signal.listen {} }
    }

    @Test func aTransportWithNoSocketsGivesNoSignal() { #expect(WebSocketSignal(api: StubTransport([:]).api()) == nil) }

    @Test func anEventStreamSubscribesBeforeItSignals() async throws {
        let server = Server()
        try await #require(EventStreamSignal(api: server.api(PocketBaseBackend()), collections: [.items])).listen {
            signals.update { $0 += server.bodies.value.count }
        }
        #expect(signals.value == 1)
        #expect(server.bodies.value.first?.contains(#""clientId":"c1""#) == true)
    }
}
