/// Takes back the last command that wrote records, whether one edit or a whole import. It goes one step.
public protocol UndoUseCase: Sendable {
    /// It writes nothing.
    /// - Returns: What would be taken back, and what left alone.
    /// - Throws: `notFound` if there is no such command or it cannot be undone, `conflict` while another job is
    ///   interrupted, or an outage. If nothing at all can be taken back, it throws `outcomeUnknown` for a write that
    ///   cannot be settled, or `invalidInput` for a rule that forbids going back.
    func plan() async throws(AppError) -> UndoPlan
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `conflict` if the plan no longer holds, `outcomeUnknown`, or `storage`. Nothing is reversed then.
    func run(_ plan: UndoPlan) async throws(AppError) -> JobResult
}

/// Works from what the outbox remembers of the last command.
public struct DefaultUndoUseCase: UndoUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    /// Serves every collection of the engine.
    package init(engine: SyncEngine) { self.engine = engine }

    /// First brings the written collection up to date, with those that it refers to and that refer to it.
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

    /// Settles any unknown writes, then discards and reverses in one transaction, and sends the result.
    public func run(_ shown: UndoPlan) async throws(AppError) -> JobResult {
        try await engine.mappingAsync {
            let plan = shown.unsettled.count == 0 ? shown : try await settled(shown)
            let job: QueuedJob?
            do {
                // Under the lock, so that nothing which is to be discarded can be on the wire.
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

    /// Sends the reversible unknown writes again to find out what became of them, and plans again.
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
        // What is left of the command must not be sent in the background, and another `undo` can take it back.
        if !plan.undecided.isEmpty, let entries = plan.command.entries {
            try engine.commands.logCommand(plan.command)
            try engine.commands.hold(entries)
        }
        return job
    }

    /// Takes the command's own entries out of the outbox, but for the undecided ones.
    private func withdrawEntries(of plan: UndoPlan) throws {
        if case .correction(_, let earlier) = plan.command, plan.foundSaved.isEmpty {
            guard plan.undecided.isEmpty else { return }
            return try outbox.update(
                OutboxEntry(number: earlier.number, write: earlier.write, key: uniqueID(), state: earlier.state))
        }
        try outbox.forEachEntry(among: plan.command.entries ?? 0...0) { entry in
            // Discarding a write that was saved would make later writes, such as its reverse, start from the old values.
            if plan.foundSaved.contains(entry.number) {
                try outbox.remove([entry.number])
            } else if !plan.undecided.contains(entry.number) {
                try engine.core.writer.withdraw([entry])
            }
        }
    }
}
