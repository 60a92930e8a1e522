import EngineDomain
import StrataDomain

/// Carries outbox entries to the server and stores the answers. OutboxRun.swift sends the whole outbox with it.
struct OutboxSender: Sendable {
    /// How long the outbox lock is held while others may be waiting for it.
    static let turnLength: Duration = .seconds(1)
    /// A record that changes again after each of this many merges is left for later.
    private static let mergeRounds = 8
    let engine: SyncEngine
    let fresh: Set<CollectionName>
    var outbox: any Outbox { engine.outbox }

    init(_ engine: SyncEngine, fresh: Set<CollectionName> = []) {
        self.engine = engine
        self.fresh = fresh
    }

    /// Sends one entry, even a parked or a held one, after those that hold it up. The caller holds the outbox lock.
    func send(through entry: OutboxEntry) async throws(AppError) -> Delivery {
        var batchSender = BatchSender(engine)
        while let current = try outbox.entry(entry.number) {
            let next = try firstInLine(before: current)
            let isOwn = next.number == entry.number
            if !isOwn, try outbox.interruptedHolds().cover(next) || engine.isParked(next) {
                return .left(current, next.holdUp)
            }
            for delivery in try await deliver([next], by: &batchSender) {
                if isOwn, case .left(let own, let error) = delivery, case .conflict = own.state {
                    Trail.note(.data, saw: "the record as it is now", made: "AppError.\(error.summary)")
                }
                if isOwn { return delivery }
                if case .saved(let earlier, let record) = delivery,
                    case let lost = earlier.write.valuesNotKept(in: record), !lost.isEmpty
                {
                    engine.activity?.observe(.earlierWritePartlySaved(lost))
                }
                guard case .left(let earlier, let error) = delivery, !engine.isParked(earlier) else { continue }
                if case .outcomeUnknown(let cause?, _) = error { return .left(current, cause) }
                return .left(current, error)
            }
        }
        throw .notFound(.outboxEntry(entry.number))
    }

    /// Follows what holds an entry up to the first entry that nothing holds up. That may be the entry itself.
    func firstInLine(before entry: OutboxEntry) throws(AppError) -> OutboxEntry {
        var first = entry
        var seen: Set = [entry.number]
        while let earlier = try holder(of: first),
            seen.insert(earlier.number).inserted
        { first = earlier }
        return first
    }

    /// A delete is also held up by the first write before it that refers to its record, and is not parked.
    private func holder(of entry: OutboxEntry) throws(AppError) -> OutboxEntry? {
        if let holder = try outbox.entry(holdingUp: entry) { return holder }
        guard entry.write.isDelete else { return nil }
        var found: OutboxEntry?
        try outbox.forEachEntry(among: 0...entry.number - 1) { earlier throws(AppError) in
            guard found == nil, !engine.isParked(earlier) else { return }
            if try outbox.referencedKeys(in: earlier.write).contains(entry.write.base.key) { found = earlier }
        }
        return found
    }

    /// Commits the entries as unknown, sends them, and commits the answers. Those that had to be merged go again.
    func deliver(_ entries: [OutboxEntry], by batchSender: inout BatchSender) async throws(AppError) -> [Delivery] {
        let leaving = try commitAsUnknown(entries)
        return try await commitAndResendMerged(
            leaving, after: await batchSender.attempt(leaving, fresh: fresh), by: &batchSender)
    }

    /// Stores them as unknown, and returns them with their earlier states, which tell a first try from a resend.
    /// One that an import has rewritten since it was read is left out.
    func commitAsUnknown(_ entries: [OutboxEntry]) throws(AppError) -> [OutboxEntry] {
        try outbox.atomically { () throws(AppError) in
            var leaving: [OutboxEntry] = []
            for var entry in entries where try outbox.markUnknown(entry) {
                if case let write = try outbox.withCurrentIDs(entry.write), write != entry.write {
                    entry.write = write
                    try outbox.update(entry.with(.unknown))
                }
                leaving.append(entry)
            }
            return leaving
        }
    }

    /// Commits the answers, and sends again whatever had to be merged.
    func commitAndResendMerged(_ sent: [OutboxEntry], after attempts: [Attempt?], by batchSender: inout BatchSender)
        async throws(AppError) -> [Delivery]
    {
        var (deliveries, merged) = try commit(attempts, to: sent)
        for _ in 2...Self.mergeRounds where !merged.isEmpty {
            let leaving = try commitAsUnknown(merged)
            // A merge has just fetched its record.
            let attempts = await batchSender.attempt(leaving, fresh: fresh.union(leaving.map(\.collection)))
            let round = try commit(attempts, to: leaving)
            deliveries += round.deliveries
            merged = round.merged
        }
        return deliveries + merged.map { .left($0, .conflict(.refused)) }
    }

    func commit(_ attempts: [Attempt?], to sent: [OutboxEntry]) throws(AppError) -> (
        deliveries: [Delivery], merged: [OutboxEntry]
    ) {
        var deliveries: [Delivery] = []
        var merged: [OutboxEntry] = []
        do {
            try outbox.atomically { () throws(AppError) in
                for (entry, attempt) in zip(sent, attempts) {
                    if let delivery = try settle(entry, after: attempt, merged: &merged) { deliveries.append(delivery) }
                }
            }
        } catch {
            // The answer could not be stored, so on disk the entry is still unknown.
            throw .outcomeUnknown(cause: error, entry: sent.first?.number)
        }
        return (deliveries, merged)
    }

    /// Stores what an attempt means for its entry. Returns nil for one that was merged, and is to be sent again.
    private func settle(_ entry: OutboxEntry, after attempt: Attempt?, merged: inout [OutboxEntry]) throws(AppError)
        -> Delivery?
    {
        guard let attempt else {
            try outbox.update(entry)
            return .untried(entry)
        }
        guard let remaining = entry.after(attempt) else {
            let collection = try engine.collection(entry.collection.plural)
            if case .saved(let record?) = attempt {
                try collection.confirm(entry, savedAs: record)
                return .saved(entry, record)
            }
            if entry.write.isDelete,
                try collection.copy.confirmedRecord(withID: entry.write.base.id).map(entry.write.base.identity.matches)
                    != false
            {
                try collection.copy.apply([.delete(id: entry.write.base.id)])
            }
            // What someone else had done already is not the user's to undo.
            if attempt == .saved(nil) {
                try outbox.finish(entry, savedAs: nil)
            } else {
                try outbox.remove(entry.number)
            }
            return .saved(entry, try collection.confirmedRecord(entry.write.base.identity))
        }
        try outbox.update(remaining)
        switch attempt {
        case .notSent(let error), .unknown(let error), .rejected(let error):
            return .left(
                remaining, remaining.state == .unknown ? .outcomeUnknown(cause: error, entry: entry.number) : error)
        case .changedElsewhere, .lostOrUndone, .saved:
            if let conflict = remaining.problem { return .left(remaining, conflict) }
            merged.append(remaining)
            return nil
        }
    }
}
