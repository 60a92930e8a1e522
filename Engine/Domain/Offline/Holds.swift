/// A *hold* stops background syncing from sending entries that the user has interrupted. A hold is a range of entry
/// numbers:
/// - for one write, only that write's number;
/// - for a job (a command with many writes), the numbers of all its entries;
/// - for an interrupted `sync`, the range from 0, which no entry has, to the last entry.
///
/// Only a job's hold blocks other commands, because those commands would work on the result of a half-finished job.
package protocol Holds: Sendable {
    /// Throws if a job that was interrupted or killed still has writes to send. Call this before a new write.
    /// - Parameter own: The entries that the caller resumes, corrects or undoes. The job of these entries is ignored.
    func requireNoInterruptedJob(except own: ClosedRange<Int>?) throws
    /// - Returns: The jobs that were interrupted or killed, and that still have writes to send.
    func interruptedJobs() throws -> [ClosedRange<Int>]
    /// Ends each hold whose entries are all saved, discarded or parked (waiting for the user's decision).
    func releaseSettledHolds() throws
    /// Sends one entry, unless a held entry must be sent before it. The caller must hold the outbox lock.
    func send(_ entry: OutboxEntry, fresh: Set<CollectionName>) async throws -> Delivery
}

extension Holds {
    package func requireNoInterruptedJob() throws { try requireNoInterruptedJob(except: nil) }
}

extension ClosedRange<Int> {
    package var isHoldOfJob: Bool { lowerBound > 0 && count > 1 }
}

extension [ClosedRange<Int>] {
    /// Whether the entry's number is in any of these holds.
    package func cover(_ entry: OutboxEntry) -> Bool { contains { $0.contains(entry.number) } }
}

extension SendingOptions {
    /// Options that skip held entries, except for the entries in `own`, which are the caller's own job.
    init(respecting commands: any CommandLog, except own: ClosedRange<Int>? = nil) {
        self.init()
        waitsOutRateLimits = !RequestOptions.current.isBackground
        reported = own ?? .everyEntry
        excluded = {
            let holds = try commands.holds()
            return { own?.contains($0.number) != true && holds.cover($0) }
        }
    }
}
