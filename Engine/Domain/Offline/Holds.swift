/// A *hold* keeps background syncing away from entries that the user has interrupted. It is a range of entry numbers:
/// - for one write, the range of its own number;
/// - for a job, the range of its entries' numbers;
/// - for an interrupted `sync`, the range from 0, which no entry has, to the last entry.
///
/// Only a job's hold blocks other commands, since those would build on half of a command.
package protocol Holds: Sendable {
    /// Refuses a new write while a job that was interrupted or killed still has writes to send.
    /// - Parameter own: The entries that the caller resumes, corrects or takes back. Their job does not count.
    func requireNoInterruptedJob(except own: ClosedRange<Int>?) throws
    /// - Returns: The jobs that were interrupted or killed, and are not settled yet.
    func interruptedJobs() throws -> [ClosedRange<Int>]
    /// Ends each hold whose entries are all saved, parked or discarded.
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
    /// Options that leave held entries alone, except for those of the caller's own job.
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
