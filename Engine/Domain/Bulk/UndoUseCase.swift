public import StrataDomain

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
    public init(engine: SyncEngine) { self.engine = engine }

    /// First brings the written collection up to date, with those that it refers to and that refer to it.
    public func plan() async throws(AppError) -> UndoPlan {
        guard let command = try outbox.lastCommand() else { throw .notFound(.commandToUndo) }
        if case .irreversible(let name) = command { throw .notFound(.wayToUndo(name)) }
        try engine.requireNoInterruptedJob(except: command.entries)
        var basis = Basis()
        if let collection = try UndoPlanner(command, engine: engine).collectionWritten() {
            let related = engine.targets(of: collection) + engine.referrers(to: collection)
            basis = try await engine.latestCopy(
                of: collection, and: related, mustBeComplete: false, waitsOutOutage: true)
        }
        return try UndoPlanner(command, engine: engine).plan(on: basis) { _, _ in }
    }

    /// Settles any unknown writes, then discards and reverses in one transaction, and sends the result.
    public func run(_ shown: UndoPlan) async throws(AppError) -> JobResult {
        let plan = shown.unsettled.count == 0 ? shown : try await settled(shown)
        let job: QueuedJob?
        do {
            // Under the lock, so that nothing which is to be discarded can be on the wire.
            let lock = try await outbox.lock()
            defer { lock.release() }
            job = try outbox.atomically { () throws(AppError) in try commit(plan) }
        }
        var result = await engine.sendJob(job, on: plan.basis)
        if let entry = plan.undecided.min() {
            result.problem = result.problem ?? .outcomeUnknown(cause: nil, entry: entry)
        }
        return result
    }

    /// Sends the reversible unknown writes again to find out what became of them, and plans again.
    private func settled(_ shown: UndoPlan) async throws(AppError) -> UndoPlan {
        guard try outbox.lastCommand() == shown.command else { throw .conflict(.changedSincePlan) }
        let run = try await engine.sending.sendAll(.only(shown.toResend), of: engine, fresh: shown.basis.fresh)
        if Task.isCancelled { throw run.problem ?? .cancelled }
        return try UndoPlanner(shown.command, engine: engine, mayResend: false).plan(on: shown.basis) { _, _ in }
    }

    private func commit(_ plan: UndoPlan) throws(AppError) -> QueuedJob? {
        guard try outbox.lastCommand() == plan.command else { throw .conflict(.changedSincePlan) }
        var hasSuccessors = false
        let job = try engine.enqueueJob(on: plan.basis) { enqueue throws(AppError) in
            let again = try UndoPlanner(plan.command, engine: engine, mayResend: false).plan(on: plan.basis) {
                write, old throws(AppError) in
                try enqueue(write)
                guard write.isCreate else { return }
                try outbox.noteSuccessor(write.base.identity, of: old, in: write.base.schema.name)
                hasSuccessors = true
            }
            guard again.matches(plan) else { throw .conflict(.changedSincePlan) }
        }
        try withdrawEntries(of: plan)
        if hasSuccessors, let job { try engine.redirectWaitingWrites(before: job.entries.lowerBound) }
        try outbox.forgetUndoneCommand()
        // What is left of the command must not be sent in the background, and another `undo` can take it back.
        if !plan.undecided.isEmpty, let entries = plan.command.entries {
            try outbox.noteCommand(plan.command)
            try outbox.hold(entries)
        }
        return job
    }

    /// Takes the command's own entries out of the outbox, but for the undecided ones.
    private func withdrawEntries(of plan: UndoPlan) throws(AppError) {
        if case .correction(_, let earlier) = plan.command, plan.foundSaved.isEmpty {
            guard plan.undecided.isEmpty else { return }
            return try outbox.update(
                OutboxEntry(number: earlier.number, write: earlier.write, key: uniqueID(), state: earlier.state))
        }
        try outbox.forEachEntry(among: plan.command.entries ?? 0...0) { entry throws(AppError) in
            // Discarding a write that was saved would make later writes, such as its reverse, start from the old values.
            if plan.foundSaved.contains(entry.number) {
                try outbox.remove([entry.number])
            } else if !plan.undecided.contains(entry.number) {
                try outbox.discard(entry)
            }
        }
    }
}
