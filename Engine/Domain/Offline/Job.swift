// A job is one command with many writes. The writes are added to the outbox in one transaction, and are held from the
// start, which means that background syncing skips them. So if a job is interrupted or killed, its remaining writes are
// sent only when the user asks for that.

/// How a job ended, after its writes were added to the outbox.
public struct JobResult: Equatable, Sendable {
    /// How many writes were sent in this run, including writes that do not belong to the job.
    public var sent = 0
    /// How many writes the job has.
    public var total = 0
    /// How many of the job's own writes are still in the outbox.
    public var left = 0
    /// Whether the writes were only queued for a later sync, because the app is working offline.
    public var isQueued = false
    /// Whether the job was interrupted. Its remaining writes are sent only when the user asks for that.
    public var isHeld = false
    /// The error that keeps some of the job's writes in the outbox, or that lists the values which the server ignored.
    public var problem: AppError?
}

/// A job whose writes are in the outbox.
struct QueuedJob {
    let entries: ClosedRange<Int>
    /// Locked while the command that started the job is sending it. Nil if the job is only queued, or was interrupted
    /// earlier.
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

    /// Holds entries that are in the outbox, and marks them as running. Does nothing if the job is already held, or
    /// cannot be sent now.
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

    /// Throws if an earlier run of the same job still has writes in the outbox, because its `+=` would be applied
    /// twice.
    func requireFinished(jobNamed name: String) throws {
        guard let left = try engine.commands.entryNumbers(ofJob: name).map(engine.outbox.count(among:)), left > 0 else {
            return
        }
        throw AppError.engine(.unfinishedCommand(left: left))
    }

    /// Call this for each record of a long loop. Reports progress, and throws if the task has been cancelled.
    func reportChecked(_ count: Int, of total: Int?) throws {
        if Task.isCancelled { throw AppError.cancelled }
        if count % 1_000 == 999 { engine.activity?.report(.checkingRecords, done: count, of: total) }
    }

    private func canSend(on freshness: Freshness) -> Bool { freshness.source == .server && engine.mode != .always }
}
