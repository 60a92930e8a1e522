import EngineDomain
import StrataDomain

/// One run through the whole outbox. Everything that sends more than one write shares it.
struct OutboxRun {
    /// After this many new failures in a row, the server is taken to fail every write.
    private static let mostFailuresInARow = 16

    private(set) var report = SendingReport()

    private let scope: SendingScope
    private let sender: OutboxSender
    private var batchSender: BatchSender
    private var order: SendingOrder
    /// How many entries are taken at once when they go singly.
    private let takenAtOnce: Int
    private let canResend: Bool
    private let total: Int
    private var outbox: any Outbox { sender.outbox }
    private var firstFailure: AppError?
    private var failed: Set<Int> = []
    private var failuresInARow = 0
    private var rateLimit = RateLimitPatience()
    private var valuesNotKept: [FieldError] = []
    /// The entries that this run is the first to try.
    private var wereQueued: Set<Int> = []

    /// Outside a batch, a few entries leave in order, and many leave eight at a time.
    init(_ engine: SyncEngine, _ scope: SendingScope, fresh: Set<CollectionName>) throws(AppError) {
        self.scope = scope
        total = try engine.outbox.count()
        let width = total > 32 ? 8 : 1
        sender = OutboxSender(engine, fresh: fresh)
        batchSender = BatchSender(engine, width: width, usesBatches: true)
        order = SendingOrder(engine)
        // A crash leaves all that were taken unknown, which costs nothing only if they can be resent.
        canResend = engine.collections.allSatisfy { $0.server.capabilities.contains(.idempotencyKeys) }
        takenAtOnce = width > 1 && canResend ? 256 : width
    }

    /// Sends every entry that is not parked or held up, until the server cannot be reached.
    mutating func sendAll() async throws(AppError) {
        var lock = try await outbox.lock()
        defer { lock.release() }
        var lockedAt = ContinuousClock.now
        var sentBeforeThisPass = 0
        var isFirstPass = true
        while !report.wasCutOff, failuresInARow < Self.mostFailuresInARow {
            let batch = try nextBatch()
            guard !batch.isEmpty else {
                // Another process may have sent what an entry waited for, and a later write may have freed a record.
                let hasMoved = report.sent > sentBeforeThisPass
                let freed = hasMoved || isFirstPass ? try requeueFreedDeletes(holds: outbox.holds()) : nil
                guard let first = [freed, hasMoved ? order.firstPassedOver : nil].compactMap({ $0 }).min() else {
                    break
                }
                order = SendingOrder(sender.engine, from: min(first, order.firstPassedOver ?? first))
                isFirstPass = false
                sentBeforeThisPass = report.sent
                continue
            }
            try await RequestOptions.asLongJob { () async throws(AppError) in
                try await send(from: batch, until: lockedAt + OutboxSender.turnLength)
            }
            guard .now - lockedAt > OutboxSender.turnLength else { continue }
            // A long outbox must not keep another process's write waiting.
            lock.release()
            try? await Task.sleep(for: .milliseconds(25))
            lock = try await outbox.lock()
            lockedAt = .now
        }
        // Judged under the lock, when no other process can have a write on the wire.
        report.left = try outbox.count()
        let problems = try RemainingProblems(sender: sender, firstFailure: firstFailure).list(among: scope.entries)
        report.problem = problems.first ?? (valuesNotKept.isEmpty ? nil : .partlySaved(valuesNotKept))
        report.otherProblems = Array(problems.dropFirst())
        if !problems.isEmpty, !valuesNotKept.isEmpty {
            sender.engine.activity?.observe(.earlierWritePartlySaved(valuesNotKept))
        }
    }

    private mutating func nextBatch() throws(AppError) -> [OutboxEntry] {
        let isSingly = batchSender.batchLimit < 2 || !batchSender.toSendSingly.isEmpty
        let holds = try outbox.holds()
        return try order.nextBatch(upTo: isSingly ? takenAtOnce : batchSender.batchLimit) { [failed, scope] in
            failed.contains($0.number) || !scope.includes($0, holds: holds)
        }
    }

    /// Sends a batch and, for as long as full ones are saved whole, those after it. Only one is ever on the wire, but
    /// meanwhile the last one's answers are stored and the next is read. `order` withholds whatever depends on an entry
    /// that is still stored, so the three are independent.
    private mutating func send(from first: [OutboxEntry], until deadline: ContinuousClock.Instant)
        async throws(AppError)
    {
        var leaving = try commitAsUnknown(first)
        var unstored: (entries: [OutboxEntry], attempts: [Attempt?])?
        while true {
            // A kill now leaves two batches unknown, which costs nothing only if they can be resent.
            let mayOverlap = canResend && batchSender.batchLimit > 1 && leaving.count == batchSender.batchLimit
            async let answered = { [batchSender, leaving, fresh = sender.fresh] in
                var batchSender = batchSender
                return (await batchSender.attempt(leaving, fresh: fresh), batchSender)
            }()
            if let unstored { try await note(sender.commit(unstored.attempts, to: unstored.entries).deliveries) }
            var next = Result { () throws(AppError) in mayOverlap ? try nextBatch() : [] }
            let attempts: [Attempt?]
            (attempts, batchSender) = await answered
            let isSavedWhole = attempts.allSatisfy { if case .saved = $0 { true } else { false } }
            if case .success(let batch) = next, !batch.isEmpty, isSavedWhole, !Task.isCancelled, .now < deadline {
                do {
                    (unstored, leaving) = ((leaving, attempts), try commitAsUnknown(batch))
                    continue
                } catch { next = .failure(error) }
            }
            // The answers that have come are stored before any failure is thrown.
            try await note(sender.commitAndResendMerged(leaving, after: attempts, by: &batchSender))
            for entry in try next.get() { order.putBack(entry) }
            return
        }
    }

    private mutating func commitAsUnknown(_ batch: [OutboxEntry]) throws(AppError) -> [OutboxEntry] {
        let leaving = try sender.commitAsUnknown(batch)
        wereQueued.formUnion(leaving.filter { $0.state == .queued }.map(\.number))
        let numbers = Set(leaving.map(\.number))
        for rewritten in batch where !numbers.contains(rewritten.number) { order.putBack(rewritten) }
        return leaving
    }

    /// Queues each delete again that was refused for references which have gone since. Returns the first's number.
    private func requeueFreedDeletes(holds: [ClosedRange<Int>]) throws(AppError) -> Int? {
        var refused: [CollectionName: [OutboxEntry]] = [:]
        try outbox.forEachEntry(among: .everyEntry) { entry in
            guard case .rejected(.conflict(.inUse)) = entry.state, scope.includes(entry, holds: holds) else { return }
            refused[entry.collection, default: []].append(entry)
        }
        var freed: [OutboxEntry] = []
        for (name, entries) in refused {
            let collection = try sender.engine.collection(name.plural)
            let inUse = try sender.engine.idsInUse(among: entries.map(\.write.base.id), of: collection)
            for var entry in entries where !inUse.contains(entry.write.base.id) {
                entry.write.notes.referrers = [:]
                freed.append(entry)
            }
        }
        guard !freed.isEmpty else { return nil }
        try outbox.update(
            freed.map { OutboxEntry(number: $0.number, write: $0.write, key: uniqueID(), state: .queued) })
        return freed.map(\.number).min()
    }

    /// Counts what has left, and decides whether to wait, go on or stop.
    private mutating func note(_ deliveries: [Delivery]) async throws(AppError) {
        var failure: AppError?
        var batchFailure: AppError?
        let pause = rateLimit.pause(after: deliveries)
        for delivery in deliveries {
            switch delivery {
            case .saved(let entry, let record):
                report.sent += 1
                failuresInARow = 0
                wereQueued.remove(entry.number)
                try order.noteSaved(entry, as: record)
                note(entry.write.valuesNotKept(in: record), of: entry)
            case .left(let entry, let error) where pause != nil && error.asksToWait: order.putBack(entry)
            // Its batch has just failed as a whole, so it goes again by itself.
            case .left(let entry, let error) where batchSender.toSendSingly.contains(entry.number):
                batchFailure = batchFailure ?? error
                order.putBack(entry)
            case .left(let entry, let error) where entry.state == .queued || entry.state == .unknown:
                failure = failure ?? error
                failed.insert(entry.number)
                // Only a first failure counts. Otherwise sixteen writes that always fail would stop every later sync.
                if wereQueued.contains(entry.number), entry.state == .unknown { failuresInARow += 1 }
            case .untried(let entry): order.putBack(entry)
            case .left(let parked, _): order.release(parked)
            }
        }
        sender.engine.activity?.report(.sendingWrites, done: report.sent, of: total)
        if let pause {
            sender.engine.activity?.observe(
                .waitingToRetry(after: .rateLimited(retryAfter: pause), delay: pause, attempt: 2, of: nil))
            try? await sender.engine.clock.sleep(for: pause)
        }
        if Task.isCancelled {
            report.wasCutOff = true
            firstFailure = firstFailure ?? failure ?? batchFailure ?? .cancelled
            return
        }
        guard let error = failure ?? batchFailure else { return }
        report.wasCutOff = await !serverWorks(despite: error)
        if failure != nil || report.wasCutOff { firstFailure = firstFailure ?? error }
    }

    private mutating func note(_ lost: [FieldError], of entry: OutboxEntry) {
        guard !lost.isEmpty else { return }
        if !scope.entries.contains(entry.number) {
            sender.engine.activity?.observe(.earlierWritePartlySaved(lost))
        } else if valuesNotKept.count < FieldError.mostNamed {
            valuesNotKept += lost
        }
    }

    /// Whether the trouble lies with one write, so that the others can go on.
    private func serverWorks(despite failure: AppError) async -> Bool {
        switch failure {
        case .outcomeUnknown(let cause?, _): return await serverWorks(despite: cause)
        case .cancelled, .rateLimited, .unauthorized, .storage, .insecureConnection: return false
        case .networkUnavailable(let reason) where reason != .connectionLost: return false
        case .unsupported: return true
        default: return await (try? sender.engine.collection(nil).confirmThatTheAPIAnswers()) != nil
        }
    }

}
