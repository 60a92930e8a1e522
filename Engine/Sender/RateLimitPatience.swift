import EngineDomain
import StrataDomain

/// Decides how long a run waits for writes that were told to slow down. The transport waits for a whole request, but
/// cannot see a 429 inside a batch.
struct RateLimitPatience {
    /// How long a run goes on without saving anything.
    private static let patience = Duration.seconds(60)

    private var lastProgress = ContinuousClock.now
    private var waited = Duration.zero

    /// Nil if there is nothing to wait for, or if waiting has not helped. Background work has its own loop.
    mutating func pause(after deliveries: [Delivery]) -> Duration? {
        var limit: AppError?
        for delivery in deliveries {
            switch delivery {
            case .saved: self = RateLimitPatience()
            case .left(_, let error) where error.asksToWait: limit = error
            case .left, .untried: break
            }
        }
        guard let limit, !RequestOptions.current.isBackground else { return nil }
        let pause = max(limit.retryAfter ?? min(waited, .seconds(8)), .milliseconds(500))
        guard max(waited, .now - lastProgress) + pause <= Self.patience else { return nil }
        waited += pause
        return pause
    }
}
