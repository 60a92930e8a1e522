import EngineDomain

/// Enforces the holds in the command log. A hold is a range of outbox entries that must not be sent until the user
/// decides, such as the rest of an interrupted job.
struct LoggedHolds: Holds {
    let core: SyncCore
    let commands: any CommandLog
    private var outbox: any Outbox { core.store.outbox }

    func requireNoInterruptedJob(except own: ClosedRange<Int>?) throws {
        for job in try interruptedJobs() where own?.overlaps(job) != true {
            let canUndo = try commands.lastCommand()?.entries == job
            throw AppError.engine(.unfinishedCommand(left: try outbox.count(among: job), canUndo: canUndo))
        }
    }

    func interruptedJobs() throws -> [ClosedRange<Int>] {
        try releaseSettledHolds()
        return try interruptedHolds().filter(\.isHoldOfJob)
    }

    func releaseSettledHolds() throws {
        for hold in try commands.holds()
        where try outbox.firstEntry(among: hold, where: { try !core.store.waitsForUser($0) }) == nil {
            try commands.releaseHold(hold)
        }
    }

    func send(_ entry: OutboxEntry, fresh: Set<CollectionName>) async throws -> Delivery {
        var options = SendingOptions()
        options.fresh = fresh
        let holds = try interruptedHolds()
        options.excluded = { holds.cover }
        let delivery = try await core.sender.send(entry, options)
        if case .stillInOutbox(let left, let error) = delivery, case .conflict = left.state {
            Trail.record(.data, saw: "the record as it is now", made: "AppError.\(AppError(mapping: error).summary)")
        }
        return delivery
    }

    /// The holds that wait for the user. A job that its command is still sending is not included.
    private func interruptedHolds() throws -> [ClosedRange<Int>] {
        try commands.holds().filter { try !commands.isRunning($0) }
    }

}
