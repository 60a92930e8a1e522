/// Carries outbox entries to the server and stores the answers.
struct OutboxSender: Sendable {
    enum Delivery {
        case saved(Item?)
        /// The entry as it remains in the outbox, and why.
        case left(OutboxEntry, AppError)
        /// It was merged with someone else's change, and is ready to be sent in its new form.
        case rebased(OutboxEntry)
        /// Its batch ended before its turn came.
        case untried(OutboxEntry)

        var savedItem: Item? { if case .saved(let item) = self { item } else { nil } }
    }

    struct Report {
        var sent = 0
        var left = 0
        /// Set when the server was out of reach, so that reading from it would fail too.
        var wasCutOff = false
        /// The gravest thing that is still wrong with the entries.
        var problem: AppError?
    }

    /// An item that changes again after each of this many merges is left for later.
    private static let mergeRounds = 8
    /// After this many new failures in a row, the server is taken to fail every write.
    private static let failuresInARow = 16
    /// How long the sending turn is held while others may be waiting for it.
    private static let turnLength: Duration = .seconds(1)
    private let catalogue: Catalogue
    private let trustsCopy: Bool
    private var store: any ItemStore { catalogue.store }

    /// Unless it `trustsCopy`, it fetches each item before it edits or deletes it.
    init(_ catalogue: Catalogue, trustsCopy: Bool) {
        self.catalogue = catalogue
        self.trustsCopy = trustsCopy
    }

    /// Sends one entry, even a parked one, after the earlier writes to its item. The caller holds the sending turn.
    func send(through entry: OutboxEntry) async throws(AppError) -> Delivery {
        while let current = try store.entry(entry.number) {
            let first = try store.entries(for: current.write.itemID).first ?? current
            if first.number != entry.number, first.isParked(on: catalogue.capabilities) {
                return .left(current, .conflict(.heldUp(byEntry: first.number)))
            }
            for delivery in try await deliver([first], width: 1) {
                if first.number == entry.number { return delivery }
                guard case .left(let earlier, let error) = delivery, !earlier.isParked(on: catalogue.capabilities)
                else { continue }
                if case .outcomeUnknown(let cause?, _) = error { return .left(current, cause) }
                return .left(current, error)
            }
        }
        throw .notFound(.outboxEntry(entry.number))
    }

    /// Sends every entry that is not parked or behind a parked one, until the server cannot be reached.
    /// With a `width` of 1 they leave in order; with more, only the writes to one item do.
    /// The report's problem is about the entries in `numbers`.
    func sendAll(width: Int, reportingOn numbers: ClosedRange<Int> = 0...Int.max) async throws(AppError) -> Report {
        var turn = try await store.takeSendingTurn()
        defer { turn.end() }
        var turnStart = ContinuousClock.now
        let total = try store.unsentCount()
        // A crash leaves a whole batch unknown, which costs nothing only if it can be resent.
        let batchSize = width > 1 && catalogue.capabilities.has(.idempotencyKeys) ? 256 : width
        var report = Report()
        var firstFailure: AppError?
        var failed: Set<Int> = []
        var newFailures = 0
        var next = 0
        while case let candidates = try store.entries(from: next, limit: batchSize), !candidates.isEmpty {
            var items: Set<ItemID> = []
            let distinct = candidates.prefix { items.insert($0.write.itemID).inserted }
            next = distinct[distinct.count - 1].number + 1
            let batch = try ready(among: distinct).filter { !failed.contains($0.number) }
            var failure: AppError?
            let deliveries = try await RequestOptions.asLongJob { () async throws(AppError) in
                try await deliver(batch, width: width)
            }
            for delivery in deliveries {
                switch delivery {
                case .saved:
                    report.sent += 1
                    newFailures = 0
                case .left(let entry, let error) where entry.state == .queued || entry.state == .unknown:
                    failure = failure ?? error
                    failed.insert(entry.number)
                    // One that failed in an earlier run does not count, or a few such would block the rest for good.
                    if batch.contains(entry.with(.queued)) { newFailures += 1 }
                case .untried(let entry): next = min(next, entry.number)
                case .left, .rebased: break
                }
            }
            firstFailure = firstFailure ?? failure
            if let failure { report.wasCutOff = await !serverWorks(despite: failure) }
            if report.wasCutOff || newFailures >= Self.failuresInARow { break }
            catalogue.activity?.report(.sendingWrites, done: report.sent, of: total)
            guard .now - turnStart > Self.turnLength else { continue }
            turn.end()
            try? await Task.sleep(for: .milliseconds(25))
            turn = try await store.takeSendingTurn()
            turnStart = .now
        }
        // Judged during the turn, when no other process can have a write on the wire.
        report.left = try store.unsentCount()
        report.problem = try store.gravestProblem(among: numbers, failure: firstFailure)
        return report
    }

    /// Whether the trouble lies with one write, so that the others can go on.
    private func serverWorks(despite failure: AppError) async -> Bool {
        switch failure {
        case .outcomeUnknown(let cause?, _): return await serverWorks(despite: cause)
        case .cancelled, .rateLimited, .unauthorized, .storage, .insecureConnection: return false
        case .networkUnavailable(let reason) where reason != .connectionLost: return false
        default: return await (try? catalogue.confirmThatTheAPIAnswers()) != nil
        }
    }

    /// The entries that are not parked, and are the first for their item.
    private func ready(among entries: ArraySlice<OutboxEntry>) throws(AppError) -> [OutboxEntry] {
        var ready: [OutboxEntry] = []
        for entry in entries where !entry.isParked(on: catalogue.capabilities) {
            let first = entry.write.isCreate ? entry : try store.entries(for: entry.write.itemID).first
            if first?.number == entry.number { ready.append(entry) }
        }
        return ready
    }

    /// Commits the entries as unknown, sends them, and commits the answers, again for those that had to be merged.
    private func deliver(_ entries: [OutboxEntry], width: Int) async throws(AppError) -> [Delivery] {
        var deliveries: [Delivery] = []
        var waiting = entries
        for round in 1...Self.mergeRounds where !waiting.isEmpty {
            try store.atomically { () throws(AppError) in
                for entry in waiting { try store.update(entry.with(.unknown)) }
            }
            let attempts = await attempt(waiting, width: width, trustsCopy: trustsCopy || round > 1)
            let settled = try settle(Array(zip(waiting, attempts)))
            waiting = []
            for delivery in settled {
                if case .rebased(let entry) = delivery { waiting.append(entry) } else { deliveries.append(delivery) }
            }
        }
        return deliveries + waiting.map { .left($0, .conflict(.refused)) }
    }

    private func settle(_ results: [(entry: OutboxEntry, attempt: Attempt?)]) throws(AppError) -> [Delivery] {
        do {
            return try store.atomically { () throws(AppError) in try results.map(settle) }
        } catch {
            // The answer could not be stored, so on disk the entry is still unknown.
            throw .outcomeUnknown(cause: error, entry: results.first?.entry.number)
        }
    }

    private func settle(_ entry: OutboxEntry, after attempt: Attempt?) throws(AppError) -> Delivery {
        guard let attempt else {
            try store.update(entry)
            return .untried(entry)
        }
        guard let remaining = entry.after(attempt) else {
            try store.removeEntry(entry.number)
            if case .saved(let item?) = attempt {
                try store.confirm(entry.write, savedAs: item)
                return .saved(item)
            }
            if entry.write.mine == nil { try store.apply([.delete(entry.write.itemID)]) }
            return .saved(try store.confirmedItem(withID: entry.write.itemID))
        }
        try store.update(remaining)
        switch attempt {
        case .notSent(let error), .unknown(let error), .rejected(let error):
            return .left(
                remaining, remaining.state == .unknown ? .outcomeUnknown(cause: error, entry: entry.number) : error)
        case .overtaken, .saved:
            return remaining.problem.map { .left(remaining, $0) } ?? .rebased(remaining)
        }
    }

    /// Tries `width` entries at a time. After a failure, or when the turn is over, the rest are nil: not tried.
    private func attempt(_ entries: [OutboxEntry], width: Int, trustsCopy: Bool) async -> [Attempt?] {
        await withTaskGroup(of: (Int, Attempt).self) { group in
            var attempts = [Attempt?](repeating: nil, count: entries.count)
            var hasFailed = false
            let end = ContinuousClock.now + Self.turnLength
            var unstarted = entries.enumerated().makeIterator()
            func startNext() {
                guard let (index, entry) = unstarted.next() else { return }
                group.addTask { (index, await catalogue.attempt(entry, trustsCopy: trustsCopy)) }
            }
            for _ in 1...width { startNext() }
            while let (index, attempt) = await group.next() {
                attempts[index] = attempt
                switch attempt {
                case .notSent, .unknown: hasFailed = true
                case .saved, .rejected, .overtaken: if !hasFailed, .now < end { startNext() }
                }
            }
            return attempts
        }
    }
}

extension ItemStore {
    /// Among the entries with these numbers: an unknown one, else a conflict, else a rejection, else `failure`.
    fileprivate func gravestProblem(among numbers: ClosedRange<Int>, failure: AppError?) throws(AppError) -> AppError? {
        if case .outcomeUnknown(_, let entry?) = failure, numbers.contains(entry) { return failure }
        var conflict: AppError?
        var rejection: AppError?
        var isAnyLeft = false
        var next = numbers.lowerBound
        while case let batch = try entries(from: next, limit: 1_000), let last = batch.last {
            for entry in batch where numbers.contains(entry.number) {
                isAnyLeft = true
                switch entry.state {
                case .unknown: return entry.problem
                case .conflict: conflict = conflict ?? entry.problem
                case .rejected(.invalidInput): rejection = rejection ?? entry.problem
                case .rejected: rejection = rejection ?? .invalid(.request, .refusedByServer(nil))
                case .queued: break
                }
            }
            next = last.number + 1
        }
        return isAnyLeft ? conflict ?? rejection ?? failure : nil
    }
}
