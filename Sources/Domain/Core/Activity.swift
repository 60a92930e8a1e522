/// Something under way that a front end may want to show.
public enum Activity: Equatable, Sendable {
    case requestStarted
    case requestEnded
    case waitingToRetry(after: AppError, delay: Duration, attempt: Int, of: Int?)

}

/// Hears of the user's work as it happens, from any thread. It does not hear of background work.
public protocol ActivityObserver: Sendable {
    func observe(_ activity: Activity)
}
