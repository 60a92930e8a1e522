/// Creates the parts of the sync library for one account, and runs a whole sync with them.
///
/// The parts depend on each other in one direction: `sender` uses `puller` and `writer`, and all three read `store`.
package struct SyncCore: Sendable {
    /// Reads the stored copies and the outbox.
    package let store: LocalStore
    /// Changes the outbox.
    package let writer: OutboxWriter
    /// Updates the stored copies from the server.
    package let puller: Puller
    /// Sends the outbox to the server.
    package let sender: Sender

    package init(
        collections: [(server: any RecordServer, copy: any StoredCopy)], outbox: any Outbox,
        archive: (any CopyArchive)?, listings: (any ListingLog)? = nil,
        batches: (any BatchServer)? = nil, clock: any Clock<Duration> = ContinuousClock(),
        observer: @escaping SyncObserver = { _ in }, onSaved: @escaping OutboxWriter.SavedHandler = { _, _ in }
    ) {
        let store = LocalStore(
            collections: collections.map {
                LocalCollection(schema: $0.schema, guarantees: $0.guarantees, copy: $1, outbox: outbox)
            },
            outbox: outbox)
        self.store = store
        writer = OutboxWriter(store: store, onSaved: onSaved)
        puller = Puller(
            fetchers: collections.map {
                RecordFetcher(
                    server: $0, copy: $1, store: store, archive: archive, listings: listings, observer: observer)
            })
        sender = Sender(writer: writer, puller: puller, batches: batches, clock: clock, observer: observer)
    }

    /// What a sync has done.
    package struct Report: Sendable {
        package var sending = SendingReport()
        /// How many changes were read from the server.
        package var received = 0
        /// The first failure to update a copy.
        package var pullFailure: SyncError?
    }

    /// Sends the outbox, and then updates every copy, so that the copies end up with the user's own writes.
    /// - Parameter afterSending: Called when sending has ended, even with an error. It is not called for an empty outbox.
    package func sync(_ options: SendingOptions = SendingOptions(), afterSending: () throws -> Void = {}) async throws
        -> Report
    {
        var report = Report()
        if try store.outbox.count() > 0 {
            // Reading first reveals a restored server. If the read fails, each record is fetched before it is written.
            let pulled = await puller.refresh(try collectionsToReadFirst())
            var options = options
            options.fresh = pulled.fresh
            let sending = await Result(of: { [options] in try await sender.sendAll(options) })
            // An error from sending comes first, since it may say that a write was saved.
            let after = Result(catching: afterSending)
            report = Report(sending: try sending.get(), received: pulled.changes)
            try after.get()
            if report.sending.wasCutOff { return report }
        }
        let pulled = await puller.refresh(store.collections)
        report.received += pulled.changes
        report.pullFailure = pulled.failure
        return report
    }

    /// The collections that have edits or deletes to send, and the collections that any write refers to. Filling an
    /// incomplete copy can take a long time, so a few writes do not wait for that.
    private func collectionsToReadFirst() throws -> [LocalCollection] {
        var names: Set<CollectionName> = []
        var writes = 0
        for collection in store.collections {
            let count = try store.outbox.count(in: collection.schema.name)
            let targets = count.creates + count.others > 0 ? store.targets(of: collection) : []
            names.formUnion((targets + (count.others > 0 ? [collection] : [])).map(\.schema.name))
            writes += count.others + (targets.isEmpty ? 0 : count.creates)
        }
        return try store.collections.filter {
            try names.contains($0.schema.name) && ($0.copy.state().isComplete || writes > 32)
        }
    }
}
