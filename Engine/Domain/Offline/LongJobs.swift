package import StrataDomain

// What a job of many requests needs: patience with a rate limit, and a way to tell how far it has come.

extension RequestOptions {
    /// Runs `work` as a long job. Background work is never one: it has its own loop to try again.
    package static func asLongJob<Value>(_ work: () async throws(AppError) -> Value) async throws(AppError) -> Value {
        var options = current
        options.isLongJob = !options.isBackground
        return try await $current.withValue(options) { await capture(work) }.get()
    }
}

extension EngineObserver {
    package func report(_ job: EngineActivity.Job, done: Int, of total: Int?) {
        if !RequestOptions.current.isBackground { observe(.progress(job, done: done, total: total)) }
    }
}
