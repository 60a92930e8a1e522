package import StrataSyncTesting

package typealias FakeStore = InMemoryStore

/// The command log lives in the store's attachment, so that it is part of the store's transactions.
extension InMemoryStore: CommandLog {
    private struct Log {
        var commands: [LoggedCommand] = []
        var sent: [Int: SentWrite] = [:]
        var jobs: [String: ClosedRange<Int>] = [:]
        var holds: [ClosedRange<Int>] = []
        var running: Set<ClosedRange<Int>> = []
    }

    private var log: Log { withAttachment(default: Log()) { $0 } }

    private func commit(_ change: (inout Log) -> Void) throws {
        try atomically { withAttachment(default: Log(), change) }
    }

    package func logCommand(_ command: LoggedCommand) throws { try commit { $0.commands.append(command) } }
    package func lastCommand() -> LoggedCommand? { log.commands.last }

    package func forgetCommand(of entry: OutboxEntry) throws {
        try commit { $0.commands.removeAll { $0.entries == entry.number...entry.number } }
    }

    package func forgetUndoneCommand() throws {
        try commit { log in
            let last = log.commands.last
            log.jobs = log.jobs.filter { .writes($0.value) != last }
            log.commands = []
        }
    }

    package func logSaved(_ entry: OutboxEntry, as saved: AnyRecord?) throws {
        let sent = SentWrite(
            write: entry.write, record: (saved ?? entry.write.base).identity, checksum: saved?.checksum)
        try commit { $0.sent[entry.number] = sent }
    }

    package func sentWrite(_ number: Int) -> SentWrite? { log.sent[number] }

    package func idsAdded(by entries: ClosedRange<Int>) -> [String] {
        entries.compactMap(sentWrite).filter(\.write.isCreate).map(\.record.id)
    }

    package func logJob(_ name: String, entries: ClosedRange<Int>) throws { try commit { $0.jobs[name] = entries } }
    package func entryNumbers(ofJob name: String) -> ClosedRange<Int>? { log.jobs[name] }
    package func hasJob(startingWith prefix: String) -> Bool { log.jobs.keys.contains { $0.hasPrefix(prefix) } }

    package func hold(_ entries: ClosedRange<Int>) throws {
        if !holds().contains(entries) { try commit { $0.holds.append(entries) } }
    }

    package func releaseHold(_ entries: ClosedRange<Int>) throws { try commit { $0.holds.removeAll { $0 == entries } } }
    package func holds() -> [ClosedRange<Int>] { log.holds }

    package func markRunning(_ job: ClosedRange<Int>) -> any OutboxLock {
        withAttachment(default: Log()) { _ = $0.running.insert(job) }
        return Lock { [self] in withAttachment(default: Log()) { _ = $0.running.remove(job) } }
    }

    package func isRunning(_ job: ClosedRange<Int>) -> Bool { log.running.contains(job) }
}
