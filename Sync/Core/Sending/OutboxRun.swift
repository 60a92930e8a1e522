/// One pass through the whole outbox.
struct OutboxRun {
    /// After this many new failures in a row, the run assumes that the server fails on every write.
    private static let mostFailuresInARow = 16

    private(set) var report = SendingReport()
    private let sender: Sender
    private let options: SendingOptions
    private var batchSender: BatchSender
    private var order: SendingOrder
    /// How many entries are committed as unknown at once, when they are sent one by one.
    private let takenAtOnce: Int
    /// Whether every unknown write can be sent again safely.
    private let canResend: Bool
    private let total: Int
    private var outbox: any Outbox { sender.outbox }

    private var firstFailure: SyncError?
    private var failed: Set<Int> = []
    private var failuresInARow = 0
    private var rateLimit = RateLimitPatience()
    private var ignoredValues: [FieldProblem] = []
    /// The entries that no earlier run has tried.
    private var wereQueued: Set<Int> = []

    /// Without batches, a few entries are sent in order, and many entries are sent eight at a time.
    init(_ sender: Sender, _ options: SendingOptions) throws {
        self.sender = sender
        self.options = options
        total = try sender.outbox.count()
        let width = total > 32 && options.sendsConcurrently ? 8 : 1
        batchSender = BatchSender(sender, width: width, usesBatches: true)
        order = SendingOrder(sender.store)
        // A crash leaves all the taken entries unknown. That is harmless only if they can be sent again.
        canResend = sender.store.collections.allSatisfy { $0.guarantees.contains(.idempotencyKeys) }
        takenAtOnce = width > 1 && canResend ? 256 : width
    }

    mutating func sendAll() async throws {
        var lock = try await outbox.lock()
        defer { lock.release() }
        var lockedAt = ContinuousClock.now
        var sentBeforeThisPass = 0
        var isFirstPass = true
        while !report.wasCutOff, failuresInARow < Self.mostFailuresInARow {
            let batch = try nextBatch()
            guard !batch.isEmpty else {
                // Another process may have sent what an entry waited for. A later write may have removed a reference.
                let hasMoved = report.sent > sentBeforeThisPass
                let freed = hasMoved || isFirstPass ? try requeueFreedDeletes() : nil
                guard let first = [freed, hasMoved ? order.firstBlocked : nil].compactMap({ $0 }).min() else { break }
                order = SendingOrder(sender.store, from: min(first, order.firstBlocked ?? first))
                isFirstPass = false
                sentBeforeThisPass = report.sent
                continue
            }
            let shouldYieldLock = { [outbox, lockedAt] in .now - lockedAt > Sender.turnLength && outbox.isLockWanted() }
            try await send(from: batch, until: shouldYieldLock)
            guard shouldYieldLock() else { continue }
            // A long outbox must not make another process wait with its write.
            lock.release()
            try? await Task.sleep(for: .milliseconds(25))
            lock = try await outbox.lock()
            lockedAt = .now
        }
        // The lock is still held here, so no other process can have a write in flight.
        report.left = try outbox.count()
        (report.failure, report.ignoredValues) = (firstFailure, ignoredValues)
        report.problems = try RemainingProblems(store: sender.store, options: options, firstFailure: firstFailure)
            .list()
        guard !ignoredValues.isEmpty else { return }
        if report.problems.isEmpty {
            report.problems = [.partlySaved(ignoredValues)]
        } else {
            sender.observer(.earlierWritePartlySaved(ignoredValues))
        }
    }

    private mutating func nextBatch() throws -> [OutboxEntry] {
        let isSingly = batchSender.batchLimit < 2 || !batchSender.toSendSingly.isEmpty
        let isExcluded = try options.excluded()
        return try order.nextBatch(upTo: isSingly ? takenAtOnce : batchSender.batchLimit) { [failed] in
            failed.contains($0.number) || isExcluded($0)
        }
    }

    /// Sends a batch, and goes on with the next batches for as long as each one is full and is saved completely.
    ///
    /// Only one batch is in flight at a time. Meanwhile the answers to the previous batch are stored, and the next batch is
    /// read. These three are independent, because `order` holds back whatever depends on an entry that is still stored.
    private mutating func send(from first: [OutboxEntry], until shouldYieldLock: () -> Bool) async throws {
        var inFlight = try commitAsUnknown(first)
        var unstored: (entries: [OutboxEntry], attempts: [Attempt?])?
        while true {
            // With overlap, a crash leaves two batches unknown.
            let mayOverlap = canResend && batchSender.batchLimit > 1 && inFlight.count == batchSender.batchLimit
            async let answered = { [batchSender, inFlight, fresh = options.fresh] in
                var batchSender = batchSender
                return (await batchSender.attempt(inFlight, fresh: fresh), batchSender)
            }()
            if let unstored { try await handle(sender.commit(unstored.attempts, to: unstored.entries).deliveries) }
            var next = Result(catching: { mayOverlap ? try nextBatch() : [] })
            let attempts: [Attempt?]
            (attempts, batchSender) = await answered
            let isSavedWhole = attempts.allSatisfy { if case .saved = $0 { true } else { false } }
            if case .success(let batch) = next, !batch.isEmpty, isSavedWhole, !Task.isCancelled, !shouldYieldLock() {
                do {
                    (unstored, inFlight) = ((inFlight, attempts), try commitAsUnknown(batch))
                    continue
                } catch { next = .failure(error) }
            }
            // The answers are stored before any failure is thrown.
            try await handle(
                sender.commitAndResendMerged(inFlight, after: attempts, by: &batchSender, fresh: options.fresh))
            for entry in try next.get() { order.putBack(entry) }
            return
        }
    }

    private mutating func commitAsUnknown(_ batch: [OutboxEntry]) throws -> [OutboxEntry] {
        let inFlight = try sender.commitAsUnknown(batch)
        wereQueued.formUnion(inFlight.filter { $0.state == .queued }.map(\.number))
        let numbers = Set(inFlight.map(\.number))
        for changed in batch where !numbers.contains(changed.number) { order.putBack(changed) }
        return inFlight
    }

    /// Queues each delete again that was refused because of references which no longer exist.
    /// - Returns: The number of the first such entry.
    private func requeueFreedDeletes() throws -> Int? {
        let isExcluded = try options.excluded()
        var refused: [CollectionName: [OutboxEntry]] = [:]
        try outbox.forEachEntry(among: .everyEntry) { entry in
            if case .rejected(.inUse) = entry.state, !isExcluded(entry) {
                refused[entry.collection, default: []].append(entry)
            }
        }
        var freed: [OutboxEntry] = []
        for (name, entries) in refused {
            let inUse = try sender.store.idsInUse(
                among: entries.map(\.write.base.id), of: sender.store.collection(name))
            for var entry in entries where !inUse.contains(entry.write.base.id) {
                entry.write.notes.referrers = [:]
                freed.append(entry.requeued(as: entry.write))
            }
        }
        if !freed.isEmpty { try outbox.update(freed) }
        return freed.map(\.number).min()
    }

    /// Counts the saved entries, and decides whether to wait, continue or stop.
    private mutating func handle(_ deliveries: [Delivery]) async throws {
        var failure: SyncError?
        var batchFailure: SyncError?
        var failedCollection: CollectionName?
        let pause = options.waitsOutRateLimits ? rateLimit.pause(after: deliveries) : nil
        for delivery in deliveries {
            switch delivery {
            case .saved(let entry, let record):
                report.sent += 1
                failuresInARow = 0
                wereQueued.remove(entry.number)
                try order.didSave(entry, as: record)
                reportIgnoredValues(of: entry, in: record)
            case .stillInOutbox(let entry, let error) where pause != nil && error.rateLimit != nil: order.putBack(entry)
            // The entry's whole batch has just failed, so the entry is sent again by itself.
            case .stillInOutbox(let entry, let error) where batchSender.toSendSingly.contains(entry.number):
                batchFailure = batchFailure ?? error
                order.putBack(entry)
            case .stillInOutbox(let entry, let error) where entry.state == .queued || entry.state == .unknown:
                failure = failure ?? error
                failedCollection = failedCollection ?? entry.collection
                failed.insert(entry.number)
                // Only an entry's first failure counts. Otherwise 16 writes that always fail would stop every later sync.
                if wereQueued.contains(entry.number), entry.state == .unknown { failuresInARow += 1 }
            case .untried(let entry): order.putBack(entry)
            case .stillInOutbox(let parked, _): order.release(parked)
            }
        }
        sender.observer(.sent(writes: report.sent, of: total))
        if let pause {
            sender.observer(.waitingForRateLimit(pause))
            try? await sender.clock.sleep(for: pause)
        }
        if Task.isCancelled {
            report.wasCutOff = true
            firstFailure = firstFailure ?? failure ?? batchFailure ?? .cancelled
            return
        }
        guard let error = failure ?? batchFailure else { return }
        report.wasCutOff = await !serverWorks(despite: error, in: failedCollection)
        if failure != nil || report.wasCutOff { firstFailure = firstFailure ?? error }
    }

    private mutating func reportIgnoredValues(of entry: OutboxEntry, in reply: AnyRecord?) {
        guard case let ignored = entry.write.ignoredValues(in: reply), !ignored.isEmpty else { return }
        if !options.reported.contains(entry.number) {
            sender.observer(.earlierWritePartlySaved(ignored))
        } else if ignoredValues.count < FieldProblem.mostReported {
            ignoredValues += ignored
        }
    }

    /// Whether the failure concerns only one write, so that the others can still be sent.
    private func serverWorks(despite failure: SyncError, in collection: CollectionName?) async -> Bool {
        switch failure {
        case _ where failure.stopsAllRequests: return false
        case .noFeed, .noCollection: return true
        default:
            // Each collection with trusted answers may be on a server of its own.
            let fetchers = sender.puller.fetchers
            let fetcher = fetchers.first { $0.schema.name == collection && $0.trustsAnswers } ?? fetchers.first
            return await (try? fetcher?.makeContact()) != nil
        }
    }
}
