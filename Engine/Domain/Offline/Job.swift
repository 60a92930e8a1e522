public import StrataDomain

// A job is one command with many writes. They are committed to the outbox together, and held from the start, so that
// nothing but the user's word sends the rest of a job that was interrupted or killed.

/// How a job ended, once its writes were in the outbox.
public struct JobResult: Equatable, Sendable {
    /// How many of all the outbox's writes have left in this run.
    public var sent = 0
    /// How many writes the job has, and how many of those are still in the outbox.
    public var total = 0
    /// How many of the job's own writes are still in the outbox.
    public var left = 0
    /// Set when the writes wait for a sync, as the offline mode allows.
    public var isQueued = false
    /// Set when it was interrupted. The rest waits until the user asks for it.
    public var isHeld = false
    /// What keeps any of the job's writes in the outbox, or what the server passed over.
    public var problem: AppError?
}

/// A job whose writes are in the outbox.
struct QueuedJob {
    let entries: ClosedRange<Int>
    /// Held while the job's own command sends it. Nil for a job that only waits, or that was interrupted before.
    fileprivate var runningLock: (any OutboxLock)?
}

extension SyncEngine {
    /// Calls `fill` with a function that queues one write. Call it inside a transaction.
    /// - Returns: Nil if there are no writes.
    func enqueueJob(on basis: Basis, _ fill: ((Write) throws(AppError) -> Void) throws(AppError) -> Void)
        throws(AppError) -> QueuedJob?
    {
        var entries: ClosedRange<Int>?
        try fill { write throws(AppError) in
            let number = try enqueue(write).number
            entries = (entries?.lowerBound ?? number)...number
        }
        return try entries.map { entries throws(AppError) in try startJob(entries, on: basis) }
    }

    /// Holds entries that are in the outbox, and marks them as running. A job that is held already stays as it is.
    func startJob(_ entries: ClosedRange<Int>, on basis: Basis) throws(AppError) -> QueuedJob {
        guard canSend(on: basis), try !outbox.holds().contains(entries) else { return QueuedJob(entries: entries) }
        try outbox.hold(entries)
        return QueuedJob(entries: entries, runningLock: try outbox.markRunning(entries))
    }

    /// Sends the outbox, unless the job was planned from a stored copy because the server is unreachable.
    func sendJob(_ job: QueuedJob?, on basis: Basis) async -> JobResult {
        guard let job else { return JobResult() }
        defer { job.runningLock?.release() }
        let entries = job.entries
        var result = JobResult(total: entries.count, left: entries.count, isQueued: !canSend(on: basis))
        guard !result.isQueued else { return result }
        do {
            let run = try await sending.sendAll(.job(entries), of: self, fresh: basis.fresh)
            result.sent = run.sent
            result.problem = run.problem
        } catch { result.problem = error }
        do {
            result.left = try outbox.count(among: entries)
            if job.runningLock != nil, !Task.isCancelled { try outbox.releaseHold(entries) }
            try releaseSettledHolds()
            result.isHeld = try outbox.holds().contains(entries)
        } catch { result.problem = result.problem ?? error }
        return result
    }

    /// Refuses a job that was typed before and still has writes in the outbox, since its `+=` would then count twice.
    func requireFinished(jobNamed name: String) throws(AppError) {
        guard let left = try outbox.entryNumbers(ofJob: name).map(outbox.count(among:)), left > 0 else { return }
        throw .conflict(.unfinishedCommand(left: left))
    }

    /// For a long pass over records. It shows progress, and throws if the task has been cancelled.
    func noteChecked(_ count: Int, of total: Int?) throws(AppError) {
        if Task.isCancelled { throw .cancelled }
        if count % 1_000 == 999 { activity?.report(.checkingRecords, done: count, of: total) }
    }

    private func canSend(on basis: Basis) -> Bool { basis.source == .server && mode != .always }
}
