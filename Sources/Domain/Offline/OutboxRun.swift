/// One run through the whole outbox. Everything that sends more than one write shares it.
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
    private var courier: Courier
    private var order: SendingOrder
    /// How many entries are taken at once when they go singly.
    private let takenAtOnce: Int
    private let total: Int
    private var outbox: any Outbox { sender.outbox }
    private var firstFailure: AppError?
    private var failed: Set<Int> = []
    private var failuresInARow = 0
    /// The entries that this run is the first to try.
    private var wereQueued: Set<Int> = []

    /// Outside a batch, a few entries leave in order, and many leave eight at a time.
    init(_ engine: SyncEngine, trustsCopy: Bool) throws(AppError) {
        total = try engine.outbox.count()
        let width = total > 32 ? 8 : 1
        sender = OutboxSender(engine, trustsCopy: trustsCopy)
        courier = Courier(engine, width: width, usesBatches: true)
        order = SendingOrder(engine)
        // A crash leaves all that were taken unknown, which costs nothing only if they can be resent.
        let canResend = engine.collections.allSatisfy { $0.server.capabilities.contains(.idempotencyKeys) }
        takenAtOnce = width > 1 && canResend ? 256 : width
    }

    /// Sends every entry that is not parked or held up, until the server cannot be reached.
    /// `problem` is then about the entries in `numbers`.
    mutating func sendAll(reportingOn numbers: ClosedRange<Int> = 0...Int.max) async throws(AppError) {
        var lock = try await outbox.lock()
        defer { lock.release() }
        var lockedAt = ContinuousClock.now
        var sentBeforeThisPass = 0
        while !wasCutOff, failuresInARow < Self.mostFailuresInARow {
            let isSingly = courier.batchLimit < 2 || !courier.suspects.isEmpty
            let batch = try order.nextBatch(upTo: isSingly ? takenAtOnce : courier.batchLimit, skipping: failed)
            guard !batch.isEmpty else {
                // Another process may have sent what an entry waited for.
                guard let first = order.firstPassedOver, sent > sentBeforeThisPass else { break }
                order = SendingOrder(sender.engine, from: first)
                sentBeforeThisPass = sent
                continue
            }
            try await send(batch)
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

    private mutating func send(_ batch: [OutboxEntry]) async throws(AppError) {
        let deliveries = try await RequestOptions.asLongJob { () async throws(AppError) in
            try await sender.deliver(batch, by: &courier)
        }
        wereQueued.formUnion(batch.filter { $0.state == .queued }.map(\.number))
        var failure: AppError?
        var batchFailure: AppError?
        for delivery in deliveries {
            switch delivery {
            case .saved(let entry, let record):
                sent += 1
                failuresInARow = 0
                wereQueued.remove(entry.number)
                try order.noteSaved(entry, as: record)
            // The courier has just made it a suspect, since its batch failed as a whole. It goes again singly.
            case .left(let entry, let error) where courier.suspects.contains(entry.number):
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
        guard let error = failure ?? batchFailure else { return }
        wasCutOff = await !serverWorks(despite: error)
        if failure != nil || wasCutOff { firstFailure = firstFailure ?? error }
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
        var unknown: AppError?
        try outbox.forEachEntry(among: numbers) { entry in
            switch entry.state {
            case .unknown: unknown = unknown ?? entry.problem
            case .conflict(let theirs):
                conflict = conflict ?? .parked(entry: entry.number, reason: entry.write.conflict(with: theirs))
            case .rejected(let error): rejection = rejection ?? .parked(entry: entry.number, reason: error.asRejection)
            case .queued: queued = queued ?? entry
            }
        }
        if let parked = unknown ?? conflict ?? rejection { return parked }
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
