/// Tries again after a passing failure, but only when a second copy of the request can do no harm.
public struct Retry: HTTPMiddleware {
    public static let attempts = 3
    private static let firstDelay: Duration = .milliseconds(500)
    private static let longestDelay: Duration = .seconds(10)
    /// Asked to wait longer than this, the caller would rather be told.
    private static let longestRetryAfter: Duration = .seconds(30)

    private let clock: any Clock<Duration>
    private let jitter: @Sendable () -> Double
    var observers: [any HTTPObserver] = []

    /// `jitter` gives the share of each delay that is really waited.
    public init(
        clock: any Clock<Duration> = ContinuousClock(),
        jitter: @escaping @Sendable () -> Double = { .random(in: 0.5...1) }
    ) {
        self.clock = clock
        self.jitter = jitter
    }

    public func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        var attempt = 1
        var mayHaveLanded = false
        while true {
            do { return try await next.send(request) } catch {
                var failure = error
                failure.attempts = attempt
                mayHaveLanded = mayHaveLanded || error.mayHaveLanded
                failure.mayHaveLanded = mayHaveLanded
                guard let delay = delay(after: failure, of: request) else { throw failure }
                attempt += 1
                for observer in observers {
                    observer.observe(.willRetry(failure, after: delay, attempt: attempt), of: request)
                }
                do { try await clock.sleep(for: delay) } catch {
                    throw NetworkError(.transport(.cancelled), mayHaveLanded: mayHaveLanded)
                }
            }
        }
    }

    private func delay(after failure: NetworkError, of request: HTTPRequest) -> Duration? {
        guard failure.attempts < Self.attempts, isPassing(failure) else { return nil }
        // A 408 says that the request was not read to its end, but a proxy may have passed it on all the same.
        let wasNotActedOn = !failure.mayHaveLanded && failure.response?.status != 408
        guard request.isSafeToRepeat || wasNotActedOn else { return nil }
        if let asked = failure.response?.retryAfter() { return asked <= Self.longestRetryAfter ? asked : nil }
        return min(Self.firstDelay * (1 << (failure.attempts - 1)), Self.longestDelay) * jitter()
    }

    private func isPassing(_ failure: NetworkError) -> Bool {
        if let status = failure.response?.status { return [408, 429, 500, 502, 503, 504].contains(status.code) }
        return [.nameNotFound, .refused, .timedOut, .connectionLost].contains(failure.transportFailure)
    }
}
