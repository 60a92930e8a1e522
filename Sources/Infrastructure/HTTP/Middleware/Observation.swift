/// A moment in the life of one attempt at a request.
public enum HTTPEvent: Sendable {
    case started
    case progressed(bytes: Int, of: Int?)
    case answered(HTTPStatus)
    case failed(NetworkError)
    case willRetry(NetworkError, after: Duration, attempt: Int)
}

/// Hears of every request, whoever made it. It is called from any thread, and must return quickly.
public protocol HTTPObserver: Sendable {
    func observe(_ event: HTTPEvent, of request: HTTPRequest)
}

/// Tells the observers of each attempt's start, progress and end.
struct Observation: HTTPMiddleware {
    private let observers: [any HTTPObserver]

    init(_ observers: [any HTTPObserver]) { self.observers = observers }

    func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        @Sendable func tell(_ event: HTTPEvent) {
            for observer in observers { observer.observe(event, of: request) }
        }
        var observed = request
        observed.onProgress = { bytes, total in
            request.onProgress?(bytes, total)
            tell(.progressed(bytes: bytes, of: total))
        }
        tell(.started)
        do {
            let response = try await next.send(observed)
            tell(.answered(response.status))
            return response
        } catch {
            tell(.failed(error))
            throw error
        }
    }
}
