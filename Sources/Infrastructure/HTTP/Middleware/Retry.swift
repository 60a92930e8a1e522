/// Tries again after a passing failure, but only when a second copy of the request can do no harm.
public struct Retry: HTTPMiddleware {
    /// The most tries, counting the first. A long job that meets a 429 may make more.
    public static let attempts = 3
    private static let firstDelay: Duration = .milliseconds(500)
    private static let longestDelay: Duration = .seconds(10)
    /// Asked to wait longer than this, the caller would rather be told.
    private static let longestRetryAfter: Duration = .seconds(30)

    /// A long job goes on meeting 429 until it has waited this long for one request, and obeys a wait of this length.
    private static let longJobPatience: Duration = .seconds(60)

    package let clock: any Clock<Duration>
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

    /// Waits longer before each try, or as `Retry-After` asks. It throws the last failure, with the count of attempts.
    public func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        var attempt = 1
        var waited = Duration.zero
        var mayHaveBeenSaved = false
        while true {
            do { return try await next.send(request) } catch {
                var failure = error
                failure.attempts = attempt
                mayHaveBeenSaved = mayHaveBeenSaved || error.mayHaveBeenSaved
                failure.mayHaveBeenSaved = mayHaveBeenSaved
                guard let delay = delay(after: failure, of: request, waited: waited) else { throw failure }
                waited += delay
                attempt += 1
                for observer in observers {
                    observer.observe(.willRetry(failure, after: delay, attempt: attempt), of: request)
                }
                do { try await clock.sleep(for: delay) } catch {
                    throw NetworkError(.transport(.cancelled), mayHaveBeenSaved: mayHaveBeenSaved)
                }
            }
        }
    }

    private func delay(after failure: NetworkError, of request: HTTPRequest, waited: Duration) -> Duration? {
        let backoff = min(Self.firstDelay * (1 << min(failure.attempts - 1, 5)), Self.longestDelay) * jitter()
        if request.isPartOfLongJob, let response = failure.response, response.status == 429 {
            let delay = response.retryAfter().map { max($0, Self.firstDelay) } ?? backoff
            return waited + delay <= Self.longJobPatience ? delay : nil
        }
        // Whoever takes a body piece by piece could not tell where a second one begins.
        guard failure.attempts < Self.attempts, isPassing(failure), request.onBody == nil else { return nil }
        // A 408 says that the request was not read to its end, but a proxy may have passed it on all the same.
        let wasNotActedOn = !failure.mayHaveBeenSaved && failure.response?.status != 408
        guard request.isSafeToRepeat || wasNotActedOn else { return nil }
        if let asked = failure.response?.retryAfter() { return asked <= Self.longestRetryAfter ? asked : nil }
        return backoff
    }

    private func isPassing(_ failure: NetworkError) -> Bool {
        if let status = failure.response?.status { return [408, 429, 500, 502, 503, 504].contains(status.code) }
        return [.nameNotFound, .refused, .timedOut, .connectionLost].contains(failure.transportFailure)
    }
}
