// A job is one command with many writes. They are committed to the outbox together, so an interrupted job is only an
// outbox that has not been sent yet.

/// How a job ended, once its writes were in the outbox.
public struct JobResult: Equatable, Sendable {
    /// How many of all the outbox's writes have left in this run.
    public var sent = 0
    /// Set when the writes wait for a sync, as the offline mode allows.
    public var isQueued = false
    /// What keeps any of the job's writes in the outbox.
    public var problem: AppError?
}

extension SyncEngine {
    /// Calls `fill` with a function that queues one write. Call it inside a transaction.
    /// - Returns: The entries' numbers, or nil if there are none.
    func enqueue(_ fill: ((Write) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError) -> ClosedRange<
        Int
    >? {
        var entries: ClosedRange<Int>?
        try fill { write throws(AppError) in
            let number = try outbox.enqueue(write, key: uniqueID()).number
            entries = (entries?.lowerBound ?? number)...number
        }
        return entries
    }

    /// Sends the outbox, unless the job was planned from a stored copy because the server is out of reach.
    func send(_ entries: ClosedRange<Int>?, plannedFrom source: Source, trustsCopy: Bool = true) async -> JobResult {
        guard let entries else { return JobResult() }
        guard source == .server, mode != .always else { return JobResult(isQueued: true) }
        do {
            var run = try OutboxRun(self, trustsCopy: trustsCopy)
            try await run.sendAll(reportingOn: entries)
            return JobResult(sent: run.sent, problem: run.problem)
        } catch { return JobResult(problem: error) }
    }

    /// Brings a copy up to date or, where the offline mode allows, lets it stand as it is. Returns which it was.
    func latestCopy(of collection: SyncedCollection, mustBeComplete: Bool = true, waitsOutOutage: Bool = false)
        async throws(AppError) -> Source
    {
        var outage = AppError.networkUnavailable(.notStored)
        if mode != .always {
            do {
                try await collection.refreshCopy()
                return .server
            } catch {
                guard waitsOutOutage, mode == .whenUnreachable, error.isOutage else { throw error }
                outage = error
            }
        }
        let state = try collection.copy.state()
        guard state.isComplete || !mustBeComplete else { throw outage }
        return state.source
    }

    /// For a long pass over records. It shows progress, and throws if the task has been cancelled.
    func noteChecked(_ count: Int, of total: Int?) throws(AppError) {
        if Task.isCancelled { throw .cancelled }
        if count % 1_000 == 999 { activity?.report(.checkingRecords, done: count, of: total) }
    }
}

extension SyncedCollection {
    /// The id that a record has now or, if it is gone, the one that it had last. One that was deleted and then added
    /// again, by an undo or a restore, has had several.
    func latestID(for id: String) throws(AppError) -> String {
        var id = try outbox.currentID(for: id)
        var seen: Set<String> = []
        while let next = try outbox.successor(of: id, in: schema.name), seen.insert(id).inserted,
            try copy.confirmedRecord(withID: id) == nil
        { id = try outbox.currentID(for: next) }
        return id
    }
}
