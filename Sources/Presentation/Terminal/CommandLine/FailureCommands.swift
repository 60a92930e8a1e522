/// The `why` and `retry` commands, which explain and repeat the last failed command.
package struct FailureCommands: CommandGroup {

    package let topic = "Learning"

    package var commands: [Command] {
        [
            Command(
                "why", [.code], "Show the path of the last failure through the layers.",
                example: "why --code"
            ) { $0.show(WhyView(failure: $0.shell.failures.last, showsCode: $0.has(.code))) },
            Command("retry", [], "Run the last failed command again.", run: retry),
        ]
    }

    private func retry(_ context: Context) async throws {
        let shell = context.shell
        guard let failure = shell.failures.last, let words = failure.retry else {
            throw Failure("There is no failed command to run again.", "Type the command again.")
        }
        // Options that are given to `retry`, such as a longer `--timeout`, override the original options.
        var invocation = try Invocation(words, in: shell.table)
        invocation.arguments += context.invocation.arguments
        let again = Context(invocation, in: shell)
        if let account = failure.account, let owner = try? again.identity().owner {
            let hasSignedInSince = account.hasSuffix(" ") && owner.hasPrefix(account)
            guard owner == account || hasSignedInSince else {
                throw Failure(
                    "That command failed on another server or account.",
                    "Switch back to that server and account, or type the command again.")
            }
        }
        guard try await invocation.command?.retryCheck?.allows(again, failure) ?? true else { return }
        // Allow only one retry, because a second one after a success could duplicate a write. If the retry fails, it is
        // recorded as a new failure.
        guard shell.failures.claimRetry(of: failure, redactingBy: shell.table) else {
            throw Failure(
                "That command, or another of the same kind, has been run since the failure.",
                "To run it once more, type the command again.")
        }
        context.console.hint((shell.table.redacted(words) ?? []).quoted)
        shell.followUp = invocation.words
    }
}
