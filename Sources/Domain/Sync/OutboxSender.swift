/// Carries outbox entries to the server and stores the answers. Its caller holds the sending turn.
struct OutboxSender: Sendable {
    enum Delivery {
        case saved(Item?)
        /// The entry as it remains in the outbox, and why.
        case left(OutboxEntry, AppError)
        /// It was merged with someone else's change, and is ready to be sent in its new form.
        case rebased(OutboxEntry)

        var savedItem: Item? { if case .saved(let item) = self { item } else { nil } }
    }

    /// An item that changes again after each of this many merges is left for later.
    private static let mergeRounds = 8
    private let catalogue: Catalogue
    private var store: any ItemStore { catalogue.store }

    init(_ catalogue: Catalogue) { self.catalogue = catalogue }

    /// Sends one entry, even a parked one, after the earlier writes to its item.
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
    /// With a `width` of 1 they arrive in order; with more, only the writes to one item do.
    /// `nowAndThen` is called between two batches, when no entry is on the wire.
    func sendAll(width: Int, nowAndThen: () async throws(AppError) -> Void = {}) async throws(AppError) -> (
        sent: Int, stoppedBy: AppError?
    ) {
        let total = try store.unsentCount()
        // A crash leaves a whole batch unknown, which costs nothing only if it can be resent.
        let batchSize = width > 1 && catalogue.capabilities.has(.idempotencyKeys) ? 256 : width
        var sent = 0
        var next = 0
        var lastPause = ContinuousClock.now
        while case let candidates = try store.entries(from: next, limit: batchSize), !candidates.isEmpty {
            var items: Set<ItemID> = []
            let distinct = candidates.prefix { items.insert($0.write.itemID).inserted }
            next = distinct[distinct.count - 1].number + 1
            var stoppedBy: AppError?
            for delivery in try await deliver(try ready(among: distinct), width: width) {
                switch delivery {
                case .saved: sent += 1
                case .left(let entry, let error) where entry.state == .queued || entry.state == .unknown:
                    stoppedBy = stoppedBy ?? error
                case .left, .rebased: break
                }
            }
            if let stoppedBy { return (sent, stoppedBy) }
            catalogue.activity?.report(.sendingWrites, done: sent, of: total)
            guard .now - lastPause > .milliseconds(500) else { continue }
            try await nowAndThen()
            lastPause = .now
        }
        return (sent, nil)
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
        for _ in 1...Self.mergeRounds where !waiting.isEmpty {
            try store.atomically { () throws(AppError) in
                for entry in waiting { try store.update(entry.with(.unknown)) }
            }
            let attempts = await attempt(waiting, width: width)
            let settled = try settle(Array(zip(waiting, attempts)))
            waiting = []
            for delivery in settled {
                if case .rebased(let entry) = delivery { waiting.append(entry) } else { deliveries.append(delivery) }
            }
        }
        return deliveries + waiting.map { .left($0, .conflict(.refused)) }
    }

    private func settle(_ results: [(entry: OutboxEntry, attempt: Attempt)]) throws(AppError) -> [Delivery] {
        do {
            return try store.atomically { () throws(AppError) in try results.map(settle) }
        } catch {
            // The answer could not be stored, so on disk the entry is still unknown.
            throw .outcomeUnknown(cause: error, entry: results.first?.entry.number)
        }
    }

    private func settle(_ entry: OutboxEntry, after attempt: Attempt) throws(AppError) -> Delivery {
        if case .overtaken(let theirs?) = attempt { try store.apply([.upsert(theirs)]) }
        guard let remaining = entry.after(attempt) else {
            try store.removeEntry(entry.number)
            if case .saved(let item?) = attempt { try store.confirm(entry.write, savedAs: item) }
            if case .saved(nil) = attempt { try store.apply([.delete(entry.write.itemID)]) }
            if case .saved(let item) = attempt { return .saved(item) }
            return .saved(entry.write.mine == nil ? nil : try store.confirmedItem(withID: entry.write.itemID))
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

    /// Tries `width` entries at a time. Once the server is out of reach, the rest are not tried.
    private func attempt(_ entries: [OutboxEntry], width: Int) async -> [Attempt] {
        await withTaskGroup(of: (Int, Attempt).self) { group in
            var attempts: [Int: Attempt] = [:]
            var outage: AppError?
            var unstarted = entries.enumerated().makeIterator()
            func startNext() {
                guard outage == nil, let (index, entry) = unstarted.next() else { return }
                group.addTask { (index, await attempt(entry)) }
            }
            for _ in 1...width { startNext() }
            while let (index, attempt) = await group.next() {
                attempts[index] = attempt
                switch attempt {
                case .notSent(let error), .unknown(let error): outage = outage ?? error
                case .saved, .rejected, .overtaken: startNext()
                }
            }
            let untried = Attempt.notSent(outage ?? .cancelled)
            return entries.indices.map { attempts[$0, default: untried] }
        }
    }

    private func attempt(_ entry: OutboxEntry) async -> Attempt {
        let base = entry.write.base
        // If the stored copy already shows a later version, the server would only answer with a conflict.
        if entry.state == .queued, !entry.write.isCreate, let known = try? store.confirmedItem(withID: base.id),
            known.version > base.version, Merge(entry.write, theirs: known) != .nothingLeft
        {
            return .overtaken(by: known)
        }
        do {
            switch entry.write {
            case .create: return .saved(try await catalogue.server.create(base.fields, key: entry.key))
            case .edit(_, let mine): return .saved(try await catalogue.server.update(base, to: mine, key: entry.key))
            case .delete: try await catalogue.server.delete(base, key: entry.key)
            }
            return .saved(nil)
        } catch {
            switch error {
            case .conflict, .notFound:
                return entry.write.isCreate ? .rejected(error) : await compare(base, after: error)
            default: return Attempt(failure: error)
            }
        }
    }

    /// Finds out what the server has in place of `base`.
    private func compare(_ base: Item, after refusal: AppError) async -> Attempt {
        do {
            let theirs = try await catalogue.itemUnlessGone(base.id)
            return theirs?.version == base.version && theirs?.fields == base.fields
                ? .rejected(refusal) : .overtaken(by: theirs)
        } catch { return Attempt(failure: error) }
    }
}
