/// One run through the whole outbox, which `sync` and `import` share.
struct OutboxRun {
    /// After this many new failures in a row, the server is taken to fail every write.
    private static let mostFailuresInARow = 16

    private(set) var sent = 0
    private(set) var left = 0
    /// Set when the server was out of reach, so that reading from it would fail too.
    private(set) var wasCutOff = false
    /// The gravest thing that is still wrong with the entries.
    private(set) var problem: AppError?

    private let sender: OutboxSender
    private let width: Int
    private var outbox: any Outbox { sender.outbox }
    private var firstFailure: AppError?
    private var failed: Set<Int> = []
    private var failuresInARow = 0
    /// The lowest number of an entry that was passed over because it waits for the create of another record.
    private var firstWaiting: Int?

    /// With a `width` of 1 the entries leave in order. With more, only the writes to one record do.
    init(_ engine: SyncEngine, trustsCopy: Bool, width: Int) {
        sender = OutboxSender(engine, trustsCopy: trustsCopy)
        self.width = width
    }

    /// Sends every entry that is not parked or held up, until the server cannot be reached.
    /// `problem` is then about the entries in `numbers`.
    mutating func sendAll(reportingOn numbers: ClosedRange<Int> = 0...Int.max) async throws(AppError) {
        var lock = try await outbox.lock()
        defer { lock.release() }
        var lockedAt = ContinuousClock.now
        let total = try outbox.count()
        var next = 0
        var sentBeforeThisPass = 0
        while !wasCutOff, failuresInARow < Self.mostFailuresInARow {
            guard let batch = try nextBatch(from: &next) else {
                // What an entry waited for may have been sent after it was passed over.
                guard let waiting = firstWaiting.take(), sent > sentBeforeThisPass else { break }
                next = waiting
                sentBeforeThisPass = sent
                continue
            }
            if let untried = try await send(batch) { next = untried }
            sender.engine.activity?.report(.sendingWrites, done: sent, of: total)
            guard .now - lockedAt > OutboxSender.turnLength else { continue }
            // A long outbox must not keep another process's write waiting.
            lock.release()
            try? await Task.sleep(for: .milliseconds(25))
            lock = try await outbox.lock()
            lockedAt = .now
        }
        // Judged under the lock, when no other process can have a write on the wire.
        left = try outbox.count()
        problem = try gravestProblem(among: numbers)
    }

    /// The next entries that are ready to go. Nil at the end of the outbox.
    private mutating func nextBatch(from next: inout Int) throws(AppError) -> [OutboxEntry]? {
        // A crash leaves a whole batch unknown, which costs nothing only if it can be resent.
        let canResend = sender.engine.collections.allSatisfy { $0.server.capabilities.contains(.idempotencyKeys) }
        let candidates = try outbox.entries(from: next, limit: width > 1 && canResend ? 256 : width)
        guard let last = candidates.last else { return nil }
        next = last.number + 1
        var batch: [OutboxEntry] = []
        for entry in candidates where !sender.engine.isParked(entry) && !failed.contains(entry.number) {
            if try outbox.entry(holdingUp: entry) == nil {
                batch.append(entry)
            } else {
                firstWaiting = min(firstWaiting ?? .max, entry.number)
            }
        }
        return batch
    }

    /// Returns the number of the first entry that was not tried, if any.
    private mutating func send(_ batch: [OutboxEntry]) async throws(AppError) -> Int? {
        let deliveries = try await RequestOptions.asLongJob { [sender, width] () async throws(AppError) in
            try await sender.deliver(batch, width: width)
        }
        var untried: Int?
        var failure: (entry: OutboxEntry, error: AppError)?
        for delivery in deliveries {
            switch delivery {
            case .saved:
                sent += 1
                failuresInARow = 0
            case .left(let entry, let error) where entry.state == .queued || entry.state == .unknown:
                failure = failure ?? (entry, error)
                failed.insert(entry.number)
                // Only one that has just become unknown counts. It does not next time, so a few such block nothing for good.
                let wasQueued = batch.contains { $0.number == entry.number && $0.state == .queued }
                if wasQueued, entry.state == .unknown { failuresInARow += 1 }
            case .untried(let entry): untried = min(untried ?? .max, entry.number)
            case .left: break
            }
        }
        if let failure {
            firstFailure = firstFailure ?? failure.error
            wasCutOff = await !serverWorks(despite: failure.error)
        }
        return untried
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

    /// An unknown entry, else a conflict, else a rejection, else the first failure.
    private func gravestProblem(among numbers: ClosedRange<Int>) throws(AppError) -> AppError? {
        if case .outcomeUnknown(_, let entry?) = firstFailure, numbers.contains(entry) { return firstFailure }
        var conflict: AppError?
        var rejection: AppError?
        var queued: OutboxEntry?
        var next = numbers.lowerBound
        while case let batch = try outbox.entries(from: next, limit: 1_000), let last = batch.last {
            for entry in batch where numbers.contains(entry.number) {
                switch entry.state {
                case .unknown: return entry.problem
                case .conflict(let theirs):
                    conflict = conflict ?? .parked(entry: entry.number, reason: entry.write.conflict(with: theirs))
                case .rejected(let error):
                    rejection = rejection ?? .parked(entry: entry.number, reason: error.asRejection)
                case .queued: queued = queued ?? entry
                }
            }
            next = last.number + 1
        }
        if let parked = conflict ?? rejection { return parked }
        guard let queued else { return nil }
        let first = try sender.firstInLine(before: queued)
        return firstFailure ?? (sender.engine.isParked(first) ? first.holdUp : nil)
    }
}

extension AppError {
    /// To the caller of a sync, a rejection with no reason of its own is invalid input, whatever the server called it.
    fileprivate var asRejection: AppError {
        switch self {
        case .invalidInput, .conflict(.inUse): self
        default: .invalid(FieldError.wholeInput, .refusedByServer(nil))
        }
    }
}
