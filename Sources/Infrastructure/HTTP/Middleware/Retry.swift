/// Sends a request again after a temporary failure, but only when repeating the request is harmless.
public struct Retry: HTTPMiddleware {
    /// The maximum number of attempts, including the first. A long job that gets a 429 may make more.
    public static let attempts = 3
    private static let firstDelay: Duration = .milliseconds(500)
    private static let longestDelay: Duration = .seconds(10)
    /// If `Retry-After` asks for a longer wait than this, the error is thrown instead of waiting.
    private static let longestRetryAfter: Duration = .seconds(30)

    /// The total time that one request of a long job may wait because of 429 responses. For such a request, this
    /// replaces both `attempts` and `longestRetryAfter`.
    private static let longJobWaitLimit: Duration = .seconds(60)

    package let clock: any Clock<Duration>
    private let jitter: @Sendable () -> Double
    var observers: [any HTTPObserver] = []

    /// Each delay is multiplied by the result of `jitter`, so that clients do not all retry at the same moment.
    public init(
        clock: any Clock<Duration> = ContinuousClock(),
        jitter: @escaping @Sendable () -> Double = { .random(in: 0.5...1) }
    ) {
        self.clock = clock
        self.jitter = jitter
    }

    /// Doubles the delay after each attempt, or waits as long as `Retry-After` asks. If no attempt succeeds, throws the
    /// last error with the number of attempts.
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
            return waited + delay <= Self.longJobWaitLimit ? delay : nil
        }
        // A streamed response is not retried, because `onBody` could not tell where the second body begins.
        guard failure.attempts < Self.attempts, isTemporary(failure), request.onBody == nil else { return nil }
        // A 408 says that the server did not read the whole request, but a proxy may still have forwarded it.
        let wasNotActedOn = !failure.mayHaveBeenSaved && failure.response?.status != 408
        guard request.isSafeToRepeat || wasNotActedOn else { return nil }
        if let asked = failure.response?.retryAfter() { return asked <= Self.longestRetryAfter ? asked : nil }
        return backoff
    }

    private func isTemporary(_ failure: NetworkError) -> Bool {
        if let status = failure.response?.status { return [408, 429, 500, 502, 503, 504].contains(status.code) }
        return [.nameNotFound, .refused, .timedOut, .connectionLost].contains(failure.transportFailure)
    }
}
