import Domain

// What `why` and `retry` work from.
extension Shell {
    /// This shell's own last failure, or else the last one of any run.
    var failure: RecordedFailure? { lastFailure ?? provider.failures.last() }

    /// Wrong usage crosses no layer, so it does not replace the last failure.
    func record(_ message: UserMessage, of context: Context) {
        guard message.error != nil, let steps = Trail.current?.steps, !steps.isEmpty else { return }
        let words = context.invocation.words
        // A write that is in the outbox is tried again from there, with its key.
        let ownOptions = context.invocation.arguments.filter { Shell.serverOptions.contains($0.parameter.name) }
        var resend = context.invocation
        resend.arguments = ownOptions
        let serverWords = Array(resend.words.dropFirst(resend.command?.usage.name.count ?? 0))
        let retry = message.outboxEntry.flatMap { context.invocation.command?.writesOneItem == true ? $0 : nil }
            .map { ["outbox", "retry", String($0)] + serverWords }
        keep(RecordedFailure(command: words, retry: retry ?? words, account: context.opened?.owner, steps: steps))
    }

    func keep(_ failure: RecordedFailure) {
        let name = failure.command.fitToKeep(afterSuccess: false) ?? []
        lastFailure = RecordedFailure(
            command: name, retry: failure.retry, account: failure.account, steps: failure.steps)
        // With part of its line left out, a command might not mean the same, so only this shell can try it again.
        let retry = failure.retry.flatMap { $0.fitToKeep(afterSuccess: false) == $0 ? $0 : nil }
        provider.failures.record(
            RecordedFailure(command: name, retry: retry, account: failure.account, steps: failure.steps))
    }
}

extension UserMessage {
    /// The entry that the failed write waits in.
    var outboxEntry: Int? {
        if case .outcomeUnknown(_, let entry) = error { entry } else { queuedEntry }
    }
}

extension [String] {
    /// As much of a line as may be written to disk. Nil if it is no command.
    func fitToKeep(afterSuccess: Bool) -> [String]? {
        guard let command = Command.matching(Invocation.splitName(from: self).name) else { return nil }
        let hasPasswordInURL = contains { word in
            word.firstRange(of: "://").map { word[$0.upperBound...].prefix { $0 != " " }.contains("@") } == true
        }
        return !afterSuccess && (command.mayHoldSecret || hasPasswordInURL) ? command.usage.name : self
    }
}
