extension RequestOptions {
    /// Runs work that makes many requests. A rate-limited request waits and is then retried. Background work never
    /// waits here, because it has its own retry loop.
    package static func asLongJob<Value>(_ work: () async throws -> Value) async rethrows -> Value {
        var options = current
        options.isLongJob = !options.isBackground
        return try await $current.withValue(options, operation: work)
    }
}

extension EngineObserver {
    package func report(_ job: EngineActivity.Job, done: Int, of total: Int?) {
        if !RequestOptions.current.isBackground { observe(.progress(job, done: done, total: total)) }
    }
}

extension SyncCore {
    /// Syncs one stored copy. A rate-limited request waits and is then retried.
    package func refreshAsLongJob(_ name: CollectionName) async throws {
        _ = try await RequestOptions.asLongJob { try await puller.refresh(name) }
    }
}
