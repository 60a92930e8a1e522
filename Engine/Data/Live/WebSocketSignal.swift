package import EngineDomain
package import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure
import StrataWebSocket

/// A backend with a WebSocket on which any message means that some feed may have new changes.
package protocol SocketEndpoints: Backend {
    var events: Endpoint<Void> { get }
}

/// A change signal that is received from one endpoint of the server.
package protocol RemoteSignal: ChangeSignal {
    var endpoint: Endpoint<Void> { get }
}

package struct WebSocketSignal: RemoteSignal {
    private let api: APIClient
    package let endpoint: Endpoint<Void>

    /// Nil for a backend that has no such socket, and for a transport that cannot open one.
    package init?(api: APIClient) {
        guard let endpoints = api.backend as? any SocketEndpoints, api.client.hasWebSockets else { return nil }
        self.api = api
        endpoint = endpoints.events
    }

    package func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
        do {
            let socket = try await api.client.webSocket(try api.prepare(endpoint).request)
            defer { socket.close() }
            repeat { onSignal() } while try await socket.receive() != nil
        } catch { throw api.mapper(for: .read()).map(error) }
    }
}
