/// Undoes the last command that wrote records, whether it was one edit or a whole import. There is only one level of
/// undo.
public protocol UndoUseCase: Sendable {
    /// Nothing is queued or sent.
    /// - Returns: What would be undone, and what cannot be undone.
    /// - Throws: `EngineError.nothingToUndo`, `EngineError.cannotBeUndone`, `EngineError.unfinishedCommand` while
    ///   another job is interrupted, or an outage error. If nothing at all can be undone, throws `outcomeUnknown` for a
    ///   write whose outcome cannot be determined, or `invalidInput` for a rule that forbids the reverse change.
    func plan() async throws(AppError) -> UndoPlan
    /// - Returns: How many writes were sent, and why any others are still in the outbox.
    /// - Throws: `EngineError.changedSincePlan` if the plan is out of date, `outcomeUnknown`, or `storage`. In these
    ///   cases nothing is reversed.
    func run(_ plan: UndoPlan) async throws(AppError) -> JobResult
}

/// Plans from the last command in the `CommandLog`.
public struct DefaultUndoUseCase: UndoUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    /// Serves every collection of the engine.
    package init(engine: SyncEngine) { self.engine = engine }

    /// First syncs the collection that the command wrote to, the collections that it refers to, and the collections
    /// that refer to it.
    public func plan() async throws(AppError) -> UndoPlan {
        try await engine.mappingAsync {
            guard let command = try engine.commands.lastCommand() else { throw AppError.engine(.nothingToUndo) }
            if case .irreversible(let name) = command { throw AppError.engine(.cannotBeUndone(name)) }
            try engine.holds.requireNoInterruptedJob(except: command.entries)
            var freshness = Freshness()
            if let collection = try UndoPlanner(command, engine: engine).collectionWritten() {
                let related = engine.store.targets(of: collection) + engine.store.referrers(to: collection)
                freshness = try await Freshness(
                    updating: collection, and: related, in: engine, mustBeComplete: false, waitsOutOutage: true)
            }
            return try UndoPlanner(command, engine: engine).plan(on: freshness) { _, _ in }
        }
    }

    /// First resends the plan's `unsettled` writes to learn their outcome. Then discards the unsent writes and queues
    /// the reversing writes in one transaction, and sends those.
    public func run(_ shown: UndoPlan) async throws(AppError) -> JobResult {
        try await engine.mappingAsync {
            let plan = shown.unsettled.count == 0 ? shown : try await settled(shown)
            let job: QueuedJob?
            do {
                // Hold the outbox lock, so that no entry is being sent while it is discarded.
                let lock = try await outbox.lock()
                defer { lock.release() }
                job = try outbox.atomically { try commit(plan) }
            }
            var result = await Jobs(engine).sendJob(job, on: plan.freshness)
            if let entry = plan.undecided.min() {
                result.problem = result.problem ?? .outcomeUnknown(cause: nil, entry: entry)
            }
            return result
        }
    }

    /// Resends the reversible writes whose outcome is unknown, to learn whether they were saved. Then makes a new plan.
    private func settled(_ shown: UndoPlan) async throws -> UndoPlan {
        guard try engine.commands.lastCommand() == shown.command else { throw AppError.engine(.changedSincePlan) }
        var options = SendingOptions()
        options.fresh = shown.freshness.fresh
        options.excluded = { { !shown.toResend.contains($0.number) } }
        options.reported = (shown.toResend.min() ?? 0)...(shown.toResend.max() ?? 0)
        let run = try await RequestOptions.asLongJob { try await engine.core.sender.sendAll(options) }
        if Task.isCancelled { throw run.problems.first ?? SyncError.cancelled }
        return try UndoPlanner(shown.command, engine: engine, mayResend: false).plan(on: shown.freshness) { _, _ in }
    }

    private func commit(_ plan: UndoPlan) throws -> QueuedJob? {
        guard try engine.commands.lastCommand() == plan.command else { throw AppError.engine(.changedSincePlan) }
        var hasSuccessors = false
        let job = try Jobs(engine).enqueueJob(on: plan.freshness) { enqueue in
            let again = try UndoPlanner(plan.command, engine: engine, mayResend: false).plan(on: plan.freshness) {
                write, old in
                try enqueue(write)
                guard write.isCreate else { return }
                try outbox.saveSuccessor(write.base.identity, of: old, in: write.base.schema.name)
                hasSuccessors = true
            }
            guard again.matches(plan) else { throw AppError.engine(.changedSincePlan) }
        }
        try withdrawEntries(of: plan)
        if hasSuccessors, let job { try engine.core.writer.redirectToSuccessors(entriesBefore: job.entries.lowerBound) }
        try engine.commands.forgetUndoneCommand()
        // Hold the undecided entries, so that background syncing does not send them. Log the command again, so that
        // another `undo` can try to reverse them.
        if !plan.undecided.isEmpty, let entries = plan.command.entries {
            try engine.commands.logCommand(plan.command)
            try engine.commands.hold(entries)
        }
        return job
    }

    /// Removes the command's own entries from the outbox, except for the undecided ones.
    private func withdrawEntries(of plan: UndoPlan) throws {
        if case .correction(_, let earlier) = plan.command, plan.foundSaved.isEmpty {
            guard plan.undecided.isEmpty else { return }
            return try outbox.update(
                OutboxEntry(number: earlier.number, write: earlier.write, key: uniqueID(), state: earlier.state))
        }
        try outbox.forEachEntry(among: plan.command.entries ?? 0...0) { entry in
            // A saved write is removed and not withdrawn. Withdrawing it would rebase later writes, such as its
            // reverse, on the old values.
            if plan.foundSaved.contains(entry.number) {
                try outbox.remove([entry.number])
            } else if !plan.undecided.contains(entry.number) {
                try engine.core.writer.withdraw([entry])
            }
        }
    }
}
