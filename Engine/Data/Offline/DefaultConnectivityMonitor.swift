package import EngineDomain
import EngineInfrastructure
package import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// Assumes that the server is reachable until a request fails to connect, or the machine has no network.
package final class Reachability: HTTPObserver {
    private let origin: Origin
    private let interfaces = NetworkInterfaces()
    private let wasReachable = Guarded(true)

    package init(of origin: Origin) { self.origin = origin }

    var connectivity: Connectivity {
        let link: Connectivity.Link? =
            switch origin.isLoopback ? nil : interfaces.active {
            case .wired: .wired
            case .wifi: .wifi
            case .cellular: .cellular
            case .other: .other
            case nil: origin.isLoopback ? .loopback : nil
            }
        return Connectivity(isOnline: link != nil && wasReachable.value, link: link)
    }

    package func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        guard request.address.origin == origin else { return }
        switch event {
        case .answered: wasReachable.update { $0 = true }
        case .failed(let error)
        where [.nameNotFound, .refused, .timedOut, .connectionLost].contains(error.transportFailure):
            wasReachable.update { $0 = false }
        default: break
        }
    }
}

package struct DefaultConnectivityMonitor: ConnectivityMonitor {
    private let api: APIClient
    private let reachability: Reachability

    package init(api: APIClient, reachability: Reachability) {
        self.api = api
        self.reachability = reachability
    }

    package var connectivity: Connectivity { reachability.connectivity }

    package func ping() async throws(AppError) { try await api.send(api.backend.health, to: .read()) }
}
