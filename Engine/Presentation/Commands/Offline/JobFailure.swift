import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

extension JobResult {
    /// Throws if the job ended with a problem. `name` is the command's name for the message, such as "import".
    func requireFinished(_ name: String) throws {
        guard let problem else { return }
        var failure = Failure(problem)
        guard left > 0 else {
            // No writes are left in the outbox. Running the command again would duplicate them, so `retry` is not
            // allowed.
            failure.isFinal = true
            throw failure
        }
        // Running the command again would duplicate its writes, so `retry` runs `sync`.
        failure.resumption = ["sync"]
        if let (cause, _) = problem.unknownOutcome {
            failure.text =
                (cause.map { UserMessage($0).text + " " } ?? "") + "Those under way may or may not have been saved."
        }
        failure.text =
            "The \(name) is not finished: \((total - left).grouped) of its \(total.counting("write")) are saved. "
            + failure.text
        switch problem {
        case _ where isHeld:
            let way = name == "undo" ? "" : ", or undo to take it back"
            failure.advice = "The rest is held. Run sync or retry to finish it\(way)."
        case _ where problem.isParked: failure.advice = "The rest waits in the outbox. outbox shows how to settle it."
        default:
            failure.advice = "The rest waits in the outbox. Run sync to go on; outbox shows any write that needs you."
        }
        throw failure
    }
}

extension Context {
    /// Runs a job. If the process is killed during it, `retry` runs `sync` to finish the job, instead of some older
    /// command.
    func runJob(_ work: () async throws(AppError) -> JobResult) async throws -> JobResult {
        try await ifKilled(retryWith: ["sync"]) { try await load(work) }
    }
}

extension Parameter {
    static let dryRun = option("--dry-run", summary: "Show what would change, and change nothing.")
}
