package import EngineDomain
package import StrataDomain

/// Batches, pacing and the reading of answers. It works on Domain's protocols alone, so it runs on fakes too.
package struct DefaultSending: Sending {
    package init() {}

    package func send(_ entry: OutboxEntry, of engine: SyncEngine, fresh: Set<CollectionName>) async throws(AppError)
        -> Delivery
    {
        try await OutboxSender(engine, fresh: fresh).send(through: entry)
    }

    package func sendAll(_ scope: SendingScope, of engine: SyncEngine, fresh: Set<CollectionName>)
        async throws(AppError) -> SendingReport
    {
        var run = try OutboxRun(engine, scope, fresh: fresh)
        try await run.sendAll()
        return run.report
    }
}
