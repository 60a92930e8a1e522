import Domain
import Presentation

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
        failure.text =
            "The \(name) is not finished: \((total - left).grouped) of its \(total.counting("write")) are saved. "
            + failure.text
        switch problem {
        case _ where isHeld:
            let way = name == "undo" ? "" : ", or undo to take it back"
            failure.advice = "The rest is held. Run sync or retry to finish it\(way)."
        case .parked: failure.advice = "The rest waits in the outbox. outbox shows how to settle it."
        default:
            failure.advice = "The rest waits in the outbox. Run sync to go on; outbox shows any write that needs you."
        }
        throw failure
    }
}

extension Parameter {
    static let dryRun = option("--dry-run")
}
