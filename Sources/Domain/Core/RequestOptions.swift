/// How the requests of the current task are to be made.
public struct RequestOptions: Sendable {
    @TaskLocal public static var current = RequestOptions()

    public var timeout: Duration?
    /// Work that the user did not ask for. It shows no progress, and is marked as low priority on the wire.
    public var isBackground: Bool
    /// Set during a job of many requests, which waits out a rate limit instead of failing halfway.
    public package(set) var isLongJob = false

    public init(timeout: Duration? = nil, isBackground: Bool = false) {
        self.timeout = timeout
        self.isBackground = isBackground
    }
}
