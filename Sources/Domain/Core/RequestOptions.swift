/// How the requests of the current task are to be made.
public struct RequestOptions: Sendable {
    @TaskLocal public static var current = RequestOptions()

    public var timeout: Duration?
    /// Work that the user did not ask for. It shows no progress, and is marked as low priority on the wire.
    public var isBackground: Bool
    /// Set during a job of many requests, which waits out a rate limit instead of failing halfway.
    public private(set) var isLongJob = false

    public init(timeout: Duration? = nil, isBackground: Bool = false) {
        self.timeout = timeout
        self.isBackground = isBackground
    }

    /// Runs `work` as a long job. Background work is never one: it has its own loop to try again.
    public static func asLongJob<Value>(_ work: () async throws(AppError) -> Value) async throws(AppError) -> Value {
        var options = current
        options.isLongJob = !options.isBackground
        return try await $current.withValue(options) { await capture(work) }.get()
    }
}
