import Foundation
import StrataDomain

/// A command that failed, as `why` and `retry` need it.
package struct RecordedFailure: Codable {
    var command: [String]
    /// The command that tries again, or nil once it has been tried.
    var retry: [String]?
    /// The server and account that it ran as. It is never tried again as another.
    let account: String?
    var steps: [Trail.Step]
    fileprivate var time: Int?
    /// From the command's `RetryCheck`.
    package let checksum: Int?
    /// From `RetryTickets`.
    fileprivate var ticket: String?

    private enum CodingKeys: String, CodingKey {
        case command, retry, account, steps, time, ticket
        case checksum = "itemChecksum"
    }

    var failedAt: Timestamp { Timestamp(microseconds: time ?? 0) }
}

/// The last failure: this shell's own or, from a file, that of any run. It is a convenience, so a file that cannot be
/// read or written is no failure itself.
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
        // A file of format 1 holds no time.
        let modified = try? FileManager.default.attributesOfItem(atPath: file.path)[.modificationDate] as? Date
        stored.time = stored.time ?? modified.map { Int($0.timeIntervalSince1970 * 1e6) }
        return stored
    }

    /// Its line may hold a record's values.
    func forget(ownedBy isOwner: (String) -> Bool) {
        if own?.account.map(isOwner) == true { own = nil }
        if stored?.account.map(isOwner) == true { try? FileManager.default.removeItem(at: file) }
    }

    /// Takes the one right to run a failed command again.
    /// - Returns: False if another process has taken it.
    func claimRetry(of failure: RecordedFailure, redactingBy table: CommandTable) -> Bool {
        var spent = failure
        spent.retry = nil
        guard failure.ticket.map(tickets.redeem) != false else { return false }
        keep(spent, redactingBy: table)
        return true
    }

    /// For a command that the user has typed anew. It takes the place of its failed run, so that `retry` must not
    /// repeat that run as well.
    func withdrawRetry(of command: Command) {
        for case let failure? in [own, stored] where failure.retry?.starts(with: command.words) == true {
            _ = failure.ticket.map(tickets.redeem)
        }
        if own?.retry?.starts(with: command.words) == true { own?.retry = nil }
    }

    /// Keeps a failure on disk only while `work` runs.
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
        // With part of its line left out, a command might not mean the same, so only this shell can try it again.
        if let retry = failure.retry, table.redacted(retry) != retry { failure.retry = nil }
        try? FileManager.default.createDirectory(
            at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try? JSONEncoder().encode(failure).write(to: file, options: .atomic)
    }
}

extension Shell {
    /// Wrong usage crosses no layer, so it does not replace the last failure.
    func record(_ failure: Failure, of context: Context) {
        guard failure.error != nil, let steps = Trail.current?.steps, !steps.isEmpty else { return }
        // `retry` has refused to go ahead. What it would run stays the same.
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
    /// Runs `work`. If the process is killed meanwhile, this command counts as the last that failed.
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
