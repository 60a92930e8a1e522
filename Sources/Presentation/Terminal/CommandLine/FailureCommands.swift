/// The two commands that are about the last failure.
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
        // The options on this line, such as a longer --timeout, go on top of the old ones.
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
        // Once it has succeeded, running it again could double a write. If it fails, it is recorded anew.
        guard shell.failures.claimRetry(of: failure, redactingBy: shell.table) else {
            throw Failure(
                "That command, or another of the same kind, has been run since the failure.",
                "To run it once more, type the command again.")
        }
        context.console.hint((shell.table.redacted(words) ?? []).quoted)
        shell.followUp = invocation.words
    }
}
