/// A network event that the UI may want to show, for example with a progress indicator.
public enum Activity: Equatable, Sendable {
    case requestStarted
    case requestEnded
    case waitingToRetry(after: AppError, delay: Duration, attempt: Int, of: Int?)

}

/// Receives the events of work that the user started, but not of background work. Calls can come from any thread.
public protocol ActivityObserver: Sendable {
    func observe(_ activity: Activity)
}
