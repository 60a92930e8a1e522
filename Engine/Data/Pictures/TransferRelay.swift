package import EngineDomain
package import StrataInfrastructure

/// Forwards the progress of a picture's upload or download to an `EngineObserver`.
package struct TransferRelay: HTTPObserver {
    private let observer: any EngineObserver

    package init(to observer: any EngineObserver) { self.observer = observer }

    package func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        guard !request.isBackground, case .withoutProgress = request.timeout,
            case .progressed(let bytes, let total) = event
        else { return }
        observer.observe(.progress(.transferringBytes, done: bytes, total: total))
    }
}
