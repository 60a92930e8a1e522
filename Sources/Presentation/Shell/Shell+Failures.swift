import Domain

// What `why` and `retry` work from.
extension Shell {
    /// This shell's own last failure, or else the last one of any run.
    var failure: RecordedFailure? { lastFailure ?? provider.failures.last() }

    /// Wrong usage crosses no layer, so it does not replace the last failure.
    func record(_ message: UserMessage, of context: Context) {
        guard message.error != nil, let steps = Trail.current?.steps, !steps.isEmpty else { return }
        let words = context.invocation.words

        let retry = context.resumption(after: message)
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
