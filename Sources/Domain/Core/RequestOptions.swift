/// Options for all requests that the current task sends.
public struct RequestOptions: Sendable {
    /// The options of the current task. Child tasks inherit them. Set them with `$current.withValue`.
    @TaskLocal public static var current = RequestOptions()

    /// Overrides the duration of each request's timeout, but not its kind (total time, or time without progress). With
    /// nil, each endpoint uses its own timeout.
    public var timeout: Duration?
    /// True for work that the user did not start. Its requests show no progress, and are sent with a low priority.
    public var isBackground: Bool
    /// True during a job that sends many requests. Such a job waits until a rate limit ends instead of failing halfway.
    public package(set) var isLongJob = false

    public init(timeout: Duration? = nil, isBackground: Bool = false) {
        self.timeout = timeout
        self.isBackground = isBackground
    }
}
