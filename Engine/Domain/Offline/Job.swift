public import Domain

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

extension SyncEngine {
    /// Calls `fill` with a function that queues one write. Call it inside a transaction.
    /// - Returns: The entries' numbers, or nil if there are none.
    func enqueueJob(on basis: Basis, _ fill: ((Write) throws(AppError) -> Void) throws(AppError) -> Void)
        throws(AppError) -> ClosedRange<Int>?
    {
        var entries: ClosedRange<Int>?
        try fill { write throws(AppError) in
            let number = try enqueue(write).number
            entries = (entries?.lowerBound ?? number)...number
        }
        if let entries, canSend(on: basis) { try outbox.hold(entries) }
        return entries
    }

    /// Sends the outbox, unless the job was planned from a stored copy because the server is out of reach.
    func sendJob(_ entries: ClosedRange<Int>?, on basis: Basis) async -> JobResult {
        guard let entries else { return JobResult() }
        var result = JobResult(total: entries.count, left: entries.count, isQueued: !canSend(on: basis))
        guard !result.isQueued else { return result }
        do {
            try outbox.hold(entries)
            let run = try await sending.sendAll(.job(entries), of: self, fresh: basis.fresh)
            result.sent = run.sent
            result.problem = run.problem
        } catch { result.problem = error }
        do {
            result.left = try outbox.count(among: entries)
            result.isHeld = Task.isCancelled && result.left > 0
            if !result.isHeld { try outbox.releaseHolds(within: entries) }
        } catch { result.problem = result.problem ?? error }
        return result
    }

    /// A new job must not build on half of an earlier one.
    /// - Parameter name: The new job's. If it was typed before and has not finished, that counts too.
    func requireNoUnfinishedJob(orEarlier name: String?) throws(AppError) {
        let earlier = try name.flatMap(outbox.entryNumbers)
        for entries in try outbox.holds() + (earlier.map { [$0] } ?? []) {
            let left = try outbox.count(among: entries)
            guard left == 0 else { throw .conflict(.unfinishedCommand(left: left)) }
        }
    }

    /// For a long pass over records. It shows progress, and throws if the task has been cancelled.
    func noteChecked(_ count: Int, of total: Int?) throws(AppError) {
        if Task.isCancelled { throw .cancelled }
        if count % 1_000 == 999 { activity?.report(.checkingRecords, done: count, of: total) }
    }

    private func canSend(on basis: Basis) -> Bool { basis.source == .server && mode != .always }
}

extension Outbox {
    func holdEverything() throws(AppError) {
        var held: ClosedRange<Int>?
        try forEachEntry(among: .everyEntry) { held = (held?.lowerBound ?? $0.number)...$0.number }
        if let held { try hold(held) }
    }
}
