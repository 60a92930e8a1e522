import Domain

// What `why` and `retry` work from.
extension Shell {
    /// This shell's own last failure, or else the last one of any run.
    var failure: RecordedFailure? { lastFailure ?? provider.failures.last() }

    /// Wrong usage crosses no layer, so it does not replace the last failure.
    func record(_ message: UserMessage, of context: Context) {
        guard message.error != nil, let steps = Trail.current?.steps, !steps.isEmpty else { return }
        // `retry` has refused to go ahead. What it would run stays the same.
        if context.invocation.command?.name == "retry", var failure {
            failure.steps = steps
            return keep(failure)
        }
        let words = context.invocation.words
        let checksum = context.invocation.itemToWrite.flatMap { context.opened?.edit.storedChecksum(of: $0) }
        keep(
            RecordedFailure(
                command: words, retry: context.resumption(after: message) ?? words, account: context.opened?.owner,
                steps: steps, time: .now, itemChecksum: checksum))
    }

    func keep(_ failure: RecordedFailure) {
        var failure = failure
        failure.command = failure.command.fitToKeep(afterSuccess: false) ?? []
        lastFailure = failure
        // With part of its line left out, a command might not mean the same, so only this shell can try it again.
        if failure.retry?.fitToKeep(afterSuccess: false) != failure.retry { failure.retry = nil }
        provider.failures.record(failure)
    }
}

extension Invocation {
    /// The item that the line would change, if it is such a line.
    var itemToWrite: ItemID? {
        ["items edit", "items delete", "image upload"].contains(command?.name) ? self["ITEM"].map(ItemID.init) : nil
    }
}
