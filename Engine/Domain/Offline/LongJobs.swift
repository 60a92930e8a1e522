extension RequestOptions {
    /// Runs work of many requests, each of which waits out a rate limit. Background work never waits, since it has its own
    /// loop for trying again.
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
    /// Updates one stored copy, and waits out rate limits.
    package func refreshAsLongJob(_ name: CollectionName) async throws {
        _ = try await RequestOptions.asLongJob { try await puller.refresh(name) }
    }
}
