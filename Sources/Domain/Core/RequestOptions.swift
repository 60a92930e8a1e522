/// How the requests of the current task are to be made.
public struct RequestOptions: Sendable {
    /// The options of this task, which its child tasks inherit. Set them with `$current.withValue`.
    @TaskLocal public static var current = RequestOptions()

    /// Replaces the length of each request's timeout, and keeps its kind. Nil leaves the endpoint's own.
    public var timeout: Duration?
    /// Work that the user did not ask for. It shows no progress, and is marked as low priority on the wire.
    public var isBackground: Bool
    /// Set during a job of many requests, which waits out a rate limit instead of failing halfway.
    public package(set) var isLongJob = false

    /// The defaults are for work that a user is waiting for, with each endpoint's own timeout.
    public init(timeout: Duration? = nil, isBackground: Bool = false) {
        self.timeout = timeout
        self.isBackground = isBackground
    }
}
