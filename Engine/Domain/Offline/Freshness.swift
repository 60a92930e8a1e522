/// Which collections were just synced, for a plan that is made from their stored copies.
struct Freshness: Sendable {
    var source = Source.server
    var fresh: Set<CollectionName> = []
}

extension Freshness {
    /// Syncs the stored copies of `collection` and of the `related` collections. The copies are used without a sync in
    /// the mode `always`, or after an outage if `waitsOutOutage` is set and the mode is `whenUnreachable`.
    init(
        updating collection: LocalCollection, and related: [LocalCollection] = [], in engine: SyncEngine,
        mustBeComplete: Bool = true, waitsOutOutage: Bool = false
    ) async throws {
        var outage = AppError.engine(.notStored)
        if engine.mode != .always {
            do {
                let (puller, name) = (engine.core.puller, collection.schema.name)
                let fresh = try await RequestOptions.asLongJob {
                    try await puller.refresh(name)
                    let others = await puller.refresh(related.filter { $0.schema != collection.schema })
                    if let failure = others.failure, failure != .forbidden { throw failure }
                    if try collection.copy.state().mustRestart { try await puller.refresh(name) }
                    return others.fresh.union([name])
                }
                self.init(fresh: fresh)
                return
            } catch {
                outage = engine.mapError(error)
                guard waitsOutOutage, engine.mode == .whenUnreachable, outage.isOutage else { throw outage }
            }
        }
        let state = try collection.copy.state()
        guard state.isComplete || !mustBeComplete else { throw outage }
        self.init(source: state.source)
    }
}
