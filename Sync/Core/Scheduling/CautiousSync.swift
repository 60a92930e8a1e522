/// One sync for a device that is often offline, and whose collections may be on different servers.
///
/// It sends before it pulls, because a sync in the background may have only a few seconds. It sends to a collection only
/// after a read from that collection has succeeded, so that being offline never makes a write unknown.
package struct CautiousSync {
    package private(set) var sent = 0
    package private(set) var received = 0
    package private(set) var ignoredValues: [FieldProblem] = []
    /// The first failure. A write that was parked as rejected or as a conflict is not a failure.
    package private(set) var failure: SyncError?

    private let core: SyncCore
    private var failedCollections: Set<CollectionName> = []
    private var mustStop = false

    package init(_ core: SyncCore) { self.core = core }

    /// - Parameter willSend: Called before the first entry is committed as unknown.
    package mutating func send(willSend: () throws -> Void) async throws {
        var reachable: Set<CollectionName> = []
        for fetcher in core.puller.fetchers where !mustStop {
            guard case let count = try core.store.outbox.count(in: fetcher.schema.name), count != (0, 0) else {
                continue
            }
            do {
                try await fetcher.makeContact()
                reachable.insert(fetcher.schema.name)
            } catch { keepFailure(error, in: fetcher.schema.name) }
        }
        guard !reachable.isEmpty, !mustStop else { return }
        try await lookUpUnknownCreates(in: reachable)
        guard !mustStop else { return }

        var options = SendingOptions()
        options.excluded = { [reachable] in { !reachable.contains($0.collection) } }
        options.waitsOutRateLimits = false
        options.sendsConcurrently = false
        try willSend()
        let unknownBefore = try unknownCreates().map(\.number)
        let report = try await core.sender.sendAll(options)
        // A pull would show the record of such a create beside its pending row. The next sync may settle the create first.
        failedCollections.formUnion(
            try unknownCreates().filter { !unknownBefore.contains($0.number) }.map(\.collection))
        (sent, ignoredValues) = (report.sent, report.ignoredValues)
        if let error = report.failure { keepFailure(error, in: nil) }
    }

    /// Updates each copy. A failure in one collection does not stop the others.
    package mutating func pull() async {
        for fetcher in core.puller.fetchers where !mustStop && !failedCollections.contains(fetcher.schema.name) {
            do {
                received += try await core.puller.refresh(fetcher.schema.name)
                try fetcher.copy.requireEveryRecord()
            } catch { keepFailure(error, in: fetcher.schema.name) }
        }
    }

    private func unknownCreates() throws -> [OutboxEntry] {
        try core.store.outbox.entriesThatAreNotQueued().filter { $0.state == .unknown && $0.write.isCreate }
    }

    /// Asks the server about each create that may have been saved, and that cannot be sent again safely.
    private mutating func lookUpUnknownCreates(in collections: Set<CollectionName>) async throws {
        let outbox = core.store.outbox
        // With the lock, no other process can have one of these creates in flight.
        let lock = try await outbox.lock()
        defer { lock.release() }
        for entry in try outbox.entriesThatAreNotQueued()
        where !mustStop && collections.contains(entry.collection) && core.store.isDoubtfulCreate(entry) {
            do {
                let server = try core.puller.fetcher(for: entry.collection).server
                let answer = try await server.findCreated(by: entry.write, key: entry.key)
                try outbox.atomically {
                    // The user may have decided about the entry during the request.
                    guard try outbox.entry(entry.number) == entry else { return }
                    switch answer {
                    case .found(let record): try core.writer.adopt(record, asResultOf: entry)
                    case .didNotArrive: try core.writer.resend(entry)
                    case .cannotTell: break
                    }
                }
            } catch SyncError.repeatedID {
                // The server has found the record of another create with the same values. This entry stays parked.
            } catch { keepFailure(error, in: nil) }
        }
    }

    private mutating func keepFailure(_ error: any Error, in collection: CollectionName?) {
        let error = SyncError(error)
        if let collection { failedCollections.insert(collection) }
        // Another collection may be on a server that is reachable.
        let stops = if case .unreachable = error { false } else { error.stopsAllRequests }
        if failure == nil || stops && !mustStop { failure = error }
        mustStop = mustStop || stops
    }
}
