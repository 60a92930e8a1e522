package import StrataDomain

// A hold keeps background syncing away from entries that the user has interrupted. There are three kinds:
// - one write, as the range of its own number;
// - a job, as the range of its entries' numbers;
// - an interrupted `sync`, as the range from 0, which is no entry's number, to the last entry.
// Only a job's hold blocks other commands, since those would build on half of a command.

extension ClosedRange<Int> {
    /// Whether a hold with these numbers is a job's.
    var isHoldOfJob: Bool { lowerBound > 0 && count > 1 }
}

extension Outbox {
    /// For an interrupted `sync`.
    func holdEverything() throws(AppError) {
        var last: Int?
        try forEachEntry(among: .everyEntry) { last = $0.number }
        if let last { try hold(0...last) }
    }

    /// The holds that wait for the user, which leaves out those of jobs that are still running.
    package func interruptedHolds() throws(AppError) -> [ClosedRange<Int>] {
        var interrupted: [ClosedRange<Int>] = []
        for hold in try holds() where try !isRunning(hold) { interrupted.append(hold) }
        return interrupted
    }
}

extension SyncEngine {
    /// Refuses a new write while a job that was interrupted or killed still has writes to send.
    /// - Parameter own: The entries that the caller resumes, corrects or takes back. Their job does not count.
    package func requireNoInterruptedJob(except own: ClosedRange<Int>? = nil) throws(AppError) {
        for job in try interruptedJobs() where own?.overlaps(job) != true {
            let canUndo = try outbox.lastCommand()?.entries == job
            throw .conflict(.unfinishedCommand(left: try outbox.count(among: job), canUndo: canUndo))
        }
    }

    /// The jobs that were interrupted or killed, and are not settled yet.
    package func interruptedJobs() throws(AppError) -> [ClosedRange<Int>] {
        try releaseSettledHolds()
        return try outbox.interruptedHolds().filter(\.isHoldOfJob)
    }

    /// Ends each hold whose entries are all saved, parked or discarded.
    func releaseSettledHolds() throws(AppError) {
        for hold in try outbox.holds() {
            let sendable = try outbox.firstEntry(among: hold) { entry throws(AppError) in try !waitsForUser(entry) }
            if sendable == nil { try outbox.releaseHold(hold) }
        }
    }

    /// Whether the entry is parked, or is queued behind one that is.
    private func waitsForUser(_ entry: OutboxEntry) throws(AppError) -> Bool {
        var first = entry
        var seen: Set = [entry.number]
        while !isParked(first), let earlier = try outbox.entry(holdingUp: first), seen.insert(earlier.number).inserted {
            first = earlier
        }
        return isParked(first)
    }
}
