import Domain

@MainActor
enum FaultCommands {
    /// For help and completion. The server is the judge.
    nonisolated static let kinds = [
        "status", "slow", "stall", "drop-before", "drop-after", "truncated", "html", "malformed", "empty", "expired",
        "revoked",
        "offline", "flaky", "gateway", "bad-write", "backup", "restore",
    ]

    static func add(_ context: Context) async throws(UserMessage) {
        let value = context["VALUE"].flatMap { Double($0) }
        guard value?.isFinite == true || !context.has("VALUE") else {
            throw context.invocation.misuse("VALUE must be a number.")
        }
        let fault = Fault(
            kind: context["KIND"] ?? "", value: value, times: try context.number("--times"),
            retryAfter: try context.number("--retry-after"), seed: try context.number("--seed"))
        guard
            let done = [
                "backup": "The demo server has made a backup.", "restore": "The demo server is back at its backup.",
            ][fault.kind]
        else { return try await show(context) { await $0.add(fault) } }
        let model = FaultsViewModel(try context.app().faults)
        await model.add(fault)
        context.show(Sentence(text: done, json: FaultsView(faults: try model.result()).json))
    }

    static func list(_ context: Context) async throws(UserMessage) { try await show(context) { await $0.list() } }
    static func clear(_ context: Context) async throws(UserMessage) { try await show(context) { await $0.clear() } }

    static func why(_ context: Context) { context.show(WhyView(failure: context.shell.failure)) }

    static func retry(_ context: Context) async throws(UserMessage) {
        let shell = context.shell
        guard var failure = shell.failure, let words = failure.retry else {
            throw UserMessage("There is no failed command to run again.", "Type the command itself.")
        }
        // The options on this line, such as a longer --timeout, go on top of the old ones.
        var invocation = try Invocation(words)
        invocation.arguments += context.invocation.arguments
        let again = Context(invocation, in: shell)
        if let account = failure.account, let owner = try? again.app().owner, owner != account,
            !(account.hasSuffix(" ") && owner.hasPrefix(account))
        {
            throw UserMessage(
                "That command failed on another server or account.", "Go back to that one, or type the command itself.")
        }
        if invocation.command?.name == "outbox retry", let lines = try? await again.app().outbox.lines(.always),
            !lines.contains(where: { String($0.entry.number) == invocation["N"] })
        {
            let text = "That write has left the outbox since: it has been saved, unless you gave it up."
            return context.show(Sentence(text: text, json: ["pending": JSON(false)]))
        }
        if let id = invocation.itemToWrite {
            let edits = try again.app().edit
            do { try await edits.requireUnchanged(id, since: failure, again.policy) } catch {
                throw UserMessage(noting: error)
            }
        }
        context.terminal.notice([Text((words.fitToKeep(afterSuccess: false) ?? []).quoted, .dim)])
        shell.followUp = invocation.words
        // Once it has succeeded, running it again could double a write. If it fails, it is recorded anew.
        failure.retry = nil
        shell.keep(failure)
    }

    private static func show(_ context: Context, _ action: (FaultsViewModel) async -> Void) async throws(UserMessage) {
        let model = FaultsViewModel(try context.app().faults)
        await action(model)
        context.show(FaultsView(faults: try model.result()))
    }
}
