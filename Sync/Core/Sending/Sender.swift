/// Which entries to send, and how.
package struct SendingOptions: Sendable {
    /// The collections whose copies have just been updated. In any other collection, a record is fetched before it is
    /// edited, deleted or referred to.
    package var fresh: Set<CollectionName> = []
    /// Returns a test for the entries that must not be sent. It is called again before each batch, since another process
    /// can change the answer.
    package var excluded: @Sendable () throws -> (OutboxEntry) -> Bool = { { _ in false } }
    /// The entries whose problems are reported.
    package var reported = ClosedRange<Int>.everyEntry
    /// Set this to false if the caller has its own loop for trying again.
    package var waitsOutRateLimits = true
    /// Set this to false to send one write at a time, so that the server gets the writes in their order.
    package var sendsConcurrently = true

    package init() {}
}

/// How sending one entry ended.
package enum Delivery {
    /// The entry as it was sent, and its record as it is now.
    case saved(OutboxEntry, AnyRecord?)
    /// The entry as it remains in the outbox, and the reason.
    case stillInOutbox(OutboxEntry, SyncError)
    /// The entry was not tried, because its batch ended early.
    case untried(OutboxEntry)
}

/// How sending many entries ended.
package struct SendingReport: Sendable {
    package var sent = 0
    /// How many entries are still in the whole outbox.
    package var left = 0
    /// Set when the server was unreachable, so that reading from it would fail too.
    package var wasCutOff = false
    /// One error for each kind of problem that the reported entries still have, the most serious first.
    package var problems: [SyncError] = []
    /// The first failure that left an entry queued or unknown.
    package var failure: SyncError?
    /// The values that the server has ignored in the reported entries.
    package var ignoredValues: [FieldProblem] = []
}

/// Sends outbox entries to the server, and stores the answers.
package struct Sender: Sendable {
    /// How long the outbox stays locked before other processes get a turn.
    static let turnLength: Duration = .seconds(1)
    /// If a record changes again after each of this many merges, its entry is left for a later sync.
    private static let mergeRounds = 8

    let writer: OutboxWriter
    let puller: Puller
    let batches: (any BatchServer)?
    let clock: any Clock<Duration>
    let observer: SyncObserver

    var store: LocalStore { writer.store }
    var outbox: any Outbox { store.outbox }

    /// Locks the outbox, and sends every entry that is not parked, blocked or excluded. It stops early if the server is
    /// unreachable.
    package func sendAll(_ options: SendingOptions = SendingOptions()) async throws -> SendingReport {
        var run = try OutboxRun(self, options)
        try await run.sendAll()
        return run.report
    }

    /// Sends one entry, even a parked or excluded one. The entries that block it are sent first. The caller must hold
    /// the outbox lock.
    package func send(_ entry: OutboxEntry, _ options: SendingOptions = SendingOptions()) async throws -> Delivery {
        var batchSender = BatchSender(self)
        while let current = try outbox.entry(entry.number) {
            let next = try SendingOrder(store).firstInLine(before: current)
            let isOwn = next.number == entry.number
            if !isOwn, try options.excluded()(next) || store.isParked(next) {
                return .stillInOutbox(current, next.blockedError)
            }
            let inFlight = try commitAsUnknown([next])
            let attempts = await batchSender.attempt(inFlight, fresh: options.fresh)
            for delivery in try await commitAndResendMerged(
                inFlight, after: attempts, by: &batchSender, fresh: options.fresh)
            {
                if isOwn { return delivery }
                if case .saved(let earlier, let record) = delivery,
                    case let ignored = earlier.write.ignoredValues(in: record), !ignored.isEmpty
                {
                    observer(.earlierWritePartlySaved(ignored))
                }
                guard case .stillInOutbox(let earlier, let error) = delivery, !store.isParked(earlier) else { continue }
                if case .outcomeUnknown(let cause?, _) = error { return .stillInOutbox(current, cause) }
                return .stillInOutbox(current, error)
            }
        }
        throw SyncError.noSuchEntry(entry.number)
    }

    /// Stores entries as unknown, before they are sent. If the process dies during the request, the outbox already says that they may have been saved.
    /// - Returns: The entries with their earlier states, which tell a first attempt from a repeat. An entry that someone
    ///   has changed since it was read is left out.
    func commitAsUnknown(_ entries: [OutboxEntry]) throws -> [OutboxEntry] {
        try outbox.atomically {
            var inFlight: [OutboxEntry] = []
            for var entry in entries where try outbox.markUnknown(entry) {
                if case let write = try outbox.withCurrentIDs(entry.write), write != entry.write {
                    entry.write = write
                    try outbox.update(entry.with(.unknown))
                }
                inFlight.append(entry)
            }
            return inFlight
        }
    }

    /// Commits the answers, and sends the writes that had to be merged again.
    func commitAndResendMerged(
        _ sent: [OutboxEntry], after attempts: [Attempt?], by batchSender: inout BatchSender, fresh: Set<CollectionName>
    ) async throws -> [Delivery] {
        var (deliveries, merged) = try commit(attempts, to: sent)
        for _ in 2...Self.mergeRounds where !merged.isEmpty {
            let inFlight = try commitAsUnknown(merged)
            // Each merge has just fetched its record.
            let attempts = await batchSender.attempt(inFlight, fresh: fresh.union(inFlight.map(\.collection)))
            let round = try commit(attempts, to: inFlight)
            deliveries += round.deliveries
            merged = round.merged
        }
        return deliveries + merged.map { .stillInOutbox($0, .stale) }
    }

    func commit(_ attempts: [Attempt?], to sent: [OutboxEntry]) throws -> (
        deliveries: [Delivery], merged: [OutboxEntry]
    ) {
        var deliveries: [Delivery] = []
        var merged: [OutboxEntry] = []
        do {
            try outbox.atomically {
                for (entry, attempt) in zip(sent, attempts) {
                    if let delivery = try settle(entry, after: attempt, merged: &merged) { deliveries.append(delivery) }
                }
            }
        } catch {
            // The answers could not be stored, so the entries are still unknown on disk.
            throw SyncError.outcomeUnknown(cause: SyncError(error), entry: sent.first?.number)
        }
        return (deliveries, merged)
    }

    /// Stores the result of an attempt.
    /// - Returns: Nil for an entry that was merged. That entry is added to `merged`, to be sent again.
    private func settle(_ entry: OutboxEntry, after attempt: Attempt?, merged: inout [OutboxEntry]) throws -> Delivery?
    {
        guard let attempt else {
            try outbox.update(entry)
            return .untried(entry)
        }
        guard let remaining = entry.after(attempt) else { return .saved(entry, try finish(entry, after: attempt)) }
        try outbox.update(remaining)
        if attempt == .changedElsewhere(nil), case let collection = try store.collection(entry.collection),
            collection.guarantees.contains(.trustedAnswers)
        {
            try collection.copy.overwrite(.delete(id: entry.write.base.id))
        }
        switch attempt {
        case .notSent(let error), .unknown(let error), .undecidable(let error), .rejected(let error):
            return .stillInOutbox(
                remaining, remaining.state == .unknown ? .outcomeUnknown(cause: error, entry: entry.number) : error)
        case .changedElsewhere, .lostOrUndone, .resultAlreadyOnServer, .saved:
            if let conflict = remaining.problem { return .stillInOutbox(remaining, conflict) }
            merged.append(remaining)
            return nil
        }
    }

    /// Removes an entry that needs no more sending.
    /// - Returns: The entry's record as it is now.
    private func finish(_ entry: OutboxEntry, after attempt: Attempt) throws -> AnyRecord? {
        if case .saved(let record?) = attempt {
            try writer.confirm(entry, savedAs: record)
            return record
        }
        let (collection, base) = (try store.collection(entry.collection), entry.write.base)
        if entry.write.isDelete,
            try collection.copy.confirmedRecord(withID: base.id).map(base.identity.matches) != false
        {
            try collection.copy.apply([.delete(id: base.id)])
        }
        // If someone else had made the same change already, the entry does not count as this user's saved write.
        if attempt == .saved(nil) { try writer.confirm(entry, savedAs: nil) } else { try outbox.remove(entry.number) }
        return try collection.confirmedRecord(base.identity)
    }
}
