/// An event during one attempt at a request.
public enum HTTPEvent: Sendable {
    case started
    case progressed(bytes: Int, of: Int?)
    case answered(HTTPStatus)
    case failed(NetworkError)
    case willRetry(NetworkError, after: Duration, attempt: Int)
}

/// Receives the events of every request. `observe` may be called from any thread, and must return quickly.
public protocol HTTPObserver: Sendable {
    func observe(_ event: HTTPEvent, of request: HTTPRequest)
}

/// Reports the start, progress and end of each attempt to the observers.
struct Observation: HTTPMiddleware {
    private let observers: [any HTTPObserver]

    init(_ observers: [any HTTPObserver]) { self.observers = observers }

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        @Sendable func notify(_ event: HTTPEvent) {
            for observer in observers { observer.observe(event, of: request) }
        }
        var observed = request
        observed.onProgress = { bytes, total in
            request.onProgress?(bytes, total)
            notify(.progressed(bytes: bytes, of: total))
        }
        notify(.started)
        do {
            let response = try await next.send(observed)
            notify(.answered(response.status))
            return response
        } catch {
            notify(.failed(error))
            throw error
        }
    }
}
