import Domain
import Infrastructure

/// Passes the network's events up as `Activity`, in Domain's terms.
struct ActivityRelay: HTTPObserver {
    let observer: any ActivityObserver

    func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        guard !request.isBackground else { return }
        switch event {
        case .started: observer.observe(.requestStarted)
        case .answered, .failed: observer.observe(.requestEnded)
        case .progressed(let bytes, let total):
            if case .withoutProgress = request.timeout {
                observer.observe(.progress(.transferringBytes, done: bytes, total: total))
            }
        case .willRetry(let error, let delay, let attempt):
            // It is not the command's failure yet, so it leaves no note.
            let cause = Trail.$current.withValue(nil) {
                ErrorMapper(operation: .read(), hasAccount: true, fieldErrors: { _ in [] }).map(error)
            }
            observer.observe(.waitingToRetry(after: cause, delay: delay, attempt: attempt, of: Retry.attempts))
        }
    }
}

/// Takes the server for reachable until a request shows otherwise, or the machine has no network.
final class RequestFedMonitor: ConnectivityMonitor, HTTPObserver {
    private let origin: Origin
    private let interfaces: NetworkInterfaces
    private let wasReachable = Guarded(true)

    init(origin: Origin, interfaces: NetworkInterfaces = NetworkInterfaces()) {
        self.origin = origin
        self.interfaces = interfaces
    }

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

    func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        // The route that sets faults answers even while the server plays dead.
        guard request.address.origin == origin, !request.address.target.hasSuffix("/faults") else { return }
        switch event {
        case .answered: wasReachable.update { $0 = true }
        case .failed(let error)
        where [.nameNotFound, .refused, .timedOut, .connectionLost].contains(error.transportFailure):
            wasReachable.update { $0 = false }
        default: break
        }
    }
}
