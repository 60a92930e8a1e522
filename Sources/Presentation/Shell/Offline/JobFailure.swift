import Domain
import Presentation

extension JobResult {
    /// Throws if some of the job's writes are still in the outbox. `name` is such as "import".
    func requireFinished(_ name: String) throws {
        guard let problem else { return }
        var failure = Failure(problem)
        // The same line again would write twice, so `retry` sends what waits.
        failure.resumption = ["sync"]
        failure.text = "The \(name) is not finished. " + failure.text
        let next =
            if case .parked = problem { "outbox shows how to settle it." } else {
                "Run sync to go on; outbox shows any write that needs you."
            }
        failure.advice = "The rest waits in the outbox. " + next
        throw failure
    }
}

extension Parameter {
    static let dryRun = option("--dry-run")
}
