import Foundation
import StrataDomain

/// The information about a failed command that `why` and `retry` need.
package struct RecordedFailure: Codable {
    var command: [String]
    /// The command line that `retry` runs. Nil if the command cannot be retried, or was already retried.
    var retry: [String]?
    /// The server and account that the command used. `retry` refuses to run it with any other.
    let account: String?
    var steps: [Trail.Step]
    fileprivate var time: Int?
    /// The value that the command's `RetryCheck` computed when the command failed.
    package let checksum: Int?
    /// The ticket from `RetryTickets` that allows one retry.
    fileprivate var ticket: String?

    private enum CodingKeys: String, CodingKey {
        case command, retry, account, steps, time, ticket
        case checksum = "itemChecksum"
    }

    var failedAt: Timestamp { Timestamp(microseconds: time ?? 0) }
}

/// Remembers the last failure. That is this shell's own failure if it has one, and otherwise the failure that any
/// process last saved to the file. The log is only a convenience, so errors in reading or writing it are ignored.
@MainActor
final class FailureLog {
    private let file: URL
    private var own: RecordedFailure?

    private let tickets: RetryTickets

    init(folder: String) {
        file = URL(filePath: folder + "/last-failure.json")
        tickets = RetryTickets(folder: URL(filePath: folder + "/retries"))
    }

    var last: RecordedFailure? { own ?? stored }

    private var stored: RecordedFailure? {
        guard var stored = try? JSONDecoder().decode(RecordedFailure.self, from: Data(contentsOf: file)) else {
            return nil
        }
        // The first version of the file format has no time, so use the file's modification date.
        let modified = try? FileManager.default.attributesOfItem(atPath: file.path)[.modificationDate] as? Date
        stored.time = stored.time ?? modified.map { Int($0.timeIntervalSince1970 * 1e6) }
        return stored
    }

    /// Deletes the last failure if it belongs to a matching account, because its command line may contain user data.
    func forget(ownedBy isOwner: (String) -> Bool) {
        if own?.account.map(isOwner) == true { own = nil }
        if stored?.account.map(isOwner) == true { try? FileManager.default.removeItem(at: file) }
    }

    /// Claims the right to retry a failed command. Only one process can get that right.
    /// - Returns: False if the right was already claimed.
    func claimRetry(of failure: RecordedFailure, redactingBy table: CommandTable) -> Bool {
        var spent = failure
        spent.retry = nil
        guard failure.ticket.map(tickets.redeem) != false else { return false }
        keep(spent, redactingBy: table)
        return true
    }

    /// Stops `retry` from repeating a failed run of `command`. Call this when the user runs the command again by hand,
    /// because the new run replaces the failed one.
    func withdrawRetry(of command: Command) {
        for case let failure? in [own, stored] where failure.retry?.starts(with: command.words) == true {
            _ = failure.ticket.map(tickets.redeem)
        }
        if own?.retry?.starts(with: command.words) == true { own?.retry = nil }
    }

    /// Saves `failure` as the last failure while `work` runs, and restores the previous one afterwards.
    fileprivate func keeping<Value>(
        _ failure: RecordedFailure, redactingBy table: CommandTable, while work: () async throws -> Value
    ) async rethrows -> Value {
        let before = (own: own, stored: try? Data(contentsOf: file))
        keep(failure, redactingBy: table)
        defer {
            _ = own?.ticket.map(tickets.redeem)
            own = before.own
            if (try? before.stored?.write(to: file, options: .atomic)) == nil {
                try? FileManager.default.removeItem(at: file)
            }
        }
        return try await work()
    }

    func keep(_ failure: RecordedFailure, redactingBy table: CommandTable) {
        var failure = failure
        failure.command = table.redacted(failure.command) ?? []
        if failure.retry != nil, failure.ticket == nil { failure.ticket = tickets.issue() }
        own = failure
        // A redacted command line might do something different, so it is not saved for retry. Only this shell, which
        // has the full line in memory, can retry it.
        if let retry = failure.retry, table.redacted(retry) != retry { failure.retry = nil }
        try? FileManager.default.createDirectory(
            at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try? JSONEncoder().encode(failure).write(to: file, options: .atomic)
    }
}

extension Shell {
    /// Saves the failure for `why` and `retry`. A usage error passes through no layer, so it is not saved.
    func record(_ failure: Failure, of context: Context) {
        guard failure.error != nil, let steps = Trail.current?.steps, !steps.isEmpty else { return }
        // `retry` itself failed before it ran the command. Update the steps, but keep the command to retry.
        if context.invocation.command?.name == "retry", var last = failures.last {
            last.steps = steps
            return failures.keep(last, redactingBy: table)
        }
        let recorded = RecordedFailure(
            command: context.invocation.words, retry: context.lineToRetry(after: failure),
            account: context.knownIdentity?.owner, steps: steps, time: Timestamp.now.microseconds,
            checksum: context.invocation.command?.retryCheck?.checksum(context))
        failures.keep(recorded, redactingBy: table)
    }
}

extension Context {
    /// Runs `work`. If the process is killed before `work` ends, this command is left as the last failure, and `retry`
    /// runs `words`.
    package func ifKilled<Value>(retryWith words: [String], _ work: () async throws -> Value) async rethrows -> Value {
        let killed = RecordedFailure(
            command: invocation.words, retry: onThisServer(words), account: knownIdentity?.owner, steps: [],
            time: Timestamp.now.microseconds, checksum: nil)
        return try await shell.failures.keeping(killed, redactingBy: shell.table, while: work)
    }
    fileprivate func lineToRetry(after failure: Failure) -> [String]? {
        failure.isFinal ? nil : lineToResume(after: failure) ?? invocation.words
    }
}
