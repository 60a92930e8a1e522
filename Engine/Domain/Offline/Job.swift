// A job is one command with many writes. They are committed to the outbox together, and held from the start, so that
// nothing but the user's word sends the rest of a job that was interrupted or killed.

/// How a job ended, once its writes were in the engine.outbox.
public struct JobResult: Equatable, Sendable {
    /// How many of all the outbox's writes have left in this run.
    public var sent = 0
    /// How many writes the job has, and how many of those are still in the engine.outbox.
    public var total = 0
    /// How many of the job's own writes are still in the engine.outbox.
    public var left = 0
    /// Set when the writes wait for a sync, as the offline mode allows.
    public var isQueued = false
    /// Set when it was interrupted. The rest waits until the user asks for it.
    public var isHeld = false
    /// What keeps any of the job's writes in the outbox, or what the server passed over.
    public var problem: AppError?
}

/// A job whose writes are in the engine.outbox.
struct QueuedJob {
    let entries: ClosedRange<Int>
    /// Held while the job's own command sends it. Nil for a job that only waits, or that was interrupted before.
    fileprivate var runningLock: (any OutboxLock)?
}

/// Queues and sends jobs.
struct Jobs {
    private let engine: SyncEngine

    init(_ engine: SyncEngine) { self.engine = engine }

    /// Calls `fill` with a function that queues one write. Call it inside a transaction.
    /// - Returns: Nil if there are no writes.
    func enqueueJob(on freshness: Freshness, _ fill: ((Write) throws -> Void) throws -> Void)
        throws -> QueuedJob?
    {
        var entries: ClosedRange<Int>?
        try fill { write in
            let number = try engine.core.writer.enqueue(write).number
            entries = (entries?.lowerBound ?? number)...number
        }
        return try entries.map { entries in try startJob(entries, on: freshness) }
    }

    /// Holds entries that are in the outbox, and marks them as running. A job that is held already stays as it is.
    func startJob(_ entries: ClosedRange<Int>, on freshness: Freshness) throws -> QueuedJob {
        guard canSend(on: freshness), try !engine.commands.holds().contains(entries) else {
            return QueuedJob(entries: entries)
        }
        try engine.commands.hold(entries)
        return QueuedJob(entries: entries, runningLock: try engine.commands.markRunning(entries))
    }

    /// Sends the outbox, unless the job was planned from a stored copy because the server is unreachable.
    func sendJob(_ job: QueuedJob?, on freshness: Freshness) async -> JobResult {
        guard let job else { return JobResult() }
        defer { job.runningLock?.release() }
        let entries = job.entries
        var result = JobResult(total: entries.count, left: entries.count, isQueued: !canSend(on: freshness))
        guard !result.isQueued else { return result }
        do {
            var options = SendingOptions(respecting: engine.commands, except: entries)
            options.fresh = freshness.fresh
            let run = try await RequestOptions.asLongJob { try await engine.core.sender.sendAll(options) }
            result.sent = run.sent
            result.problem = run.problems.first.map(engine.mapError)
        } catch { result.problem = engine.mapError(error) }
        do {
            result.left = try engine.outbox.count(among: entries)
            if job.runningLock != nil, !Task.isCancelled { try engine.commands.releaseHold(entries) }
            try engine.holds.releaseSettledHolds()
            result.isHeld = try engine.commands.holds().contains(entries)
        } catch { result.problem = result.problem ?? engine.mapError(error) }
        return result
    }

    /// Refuses a job that was typed before and still has writes in the outbox, since its `+=` would then count twice.
    func requireFinished(jobNamed name: String) throws {
        guard let left = try engine.commands.entryNumbers(ofJob: name).map(engine.outbox.count(among:)), left > 0 else {
            return
        }
        throw AppError.engine(.unfinishedCommand(left: left))
    }

    /// For a long pass over records. It shows progress, and throws if the task has been cancelled.
    func reportChecked(_ count: Int, of total: Int?) throws {
        if Task.isCancelled { throw AppError.cancelled }
        if count % 1_000 == 999 { engine.activity?.report(.checkingRecords, done: count, of: total) }
    }

    private func canSend(on freshness: Freshness) -> Bool { freshness.source == .server && engine.mode != .always }
}
