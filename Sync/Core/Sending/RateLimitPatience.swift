/// Decides how long a run waits when writes are rate limited. An HTTP client can wait after a 429 for a whole request,
/// but it cannot see a 429 for one write inside a batch.
struct RateLimitPatience {
    /// How long a run continues without saving anything.
    private static let patience = Duration.seconds(60)

    private var lastProgress = ContinuousClock.now
    private var waited = Duration.zero

    /// - Returns: Nil if nothing was rate limited, or if waiting has not helped.
    mutating func pause(after deliveries: [Delivery]) -> Duration? {
        var limit: SyncError?
        for delivery in deliveries {
            if case .saved = delivery { self = RateLimitPatience() }
            if case .stillInOutbox(_, let error) = delivery { limit = error.rateLimit ?? limit }
        }
        guard case .rateLimited(let retryAfter) = limit else { return nil }
        let pause = max(retryAfter ?? min(waited, .seconds(8)), .milliseconds(500))
        guard max(waited, .now - lastProgress) + pause <= Self.patience else { return nil }
        waited += pause
        return pause
    }
}
