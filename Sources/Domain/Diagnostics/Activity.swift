/// Something under way that a front end may want to show.
public enum Activity: Equatable, Sendable {
    case requestStarted
    case requestEnded
    case waitingToRetry(after: AppError, delay: Duration, attempt: Int, of: Int)
    case progress(Job, done: Int, total: Int?)

    public enum Job: Sendable {
        case transferringBytes, sendingWrites, fetchingItems
    }
}

/// Hears of the user's work as it happens, from any thread. Background work is not reported.
public protocol ActivityObserver: Sendable {
    func observe(_ activity: Activity)
}

extension ActivityObserver {
    func report(_ job: Activity.Job, done: Int, of total: Int?) {
        if !RequestOptions.current.isBackground { observe(.progress(job, done: done, total: total)) }
    }
}

/// How the requests of the current task are to be made.
public struct RequestOptions: Sendable {
    @TaskLocal public static var current = RequestOptions()

    public var timeout: Duration?
    /// Work that the user did not ask for. It shows no progress, and is marked as low priority on the wire.
    public var isBackground: Bool
    /// When set, no request leaves.
    public var isOffline: Bool

    public init(timeout: Duration? = nil, isBackground: Bool = false, isOffline: Bool = false) {
        self.timeout = timeout
        self.isBackground = isBackground
        self.isOffline = isOffline
    }
}
