import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

extension JobResult {
    /// Throws if some of the job's writes are still in the outbox. `name` is such as "import".
    func requireFinished(_ name: String) throws {
        guard let problem else { return }
        var failure = Failure(problem)
        guard left > 0 else {
            // The same line again would write twice.
            failure.isFinal = true
            throw failure
        }
        // So would this one, so `retry` sends what waits.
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
    /// If the process is killed meanwhile, `retry` finishes this job, and does not run some older command.
    func runJob(_ work: () async throws(AppError) -> JobResult) async throws -> JobResult {
        try await ifKilled(retryWith: ["sync"]) { try await load(work) }
    }
}

extension Parameter {
    static let dryRun = option("--dry-run", summary: "Show what would change, and change nothing.")
}
