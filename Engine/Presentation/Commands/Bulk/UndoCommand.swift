package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

package struct UndoCommand: CommandGroup {
    private let undo: Provider<any UndoUseCase>
    private let bulk: Provider<any BulkUseCase>

    /// `topic` is the heading under which help lists the command.
    package init(topic: String, undo: @escaping Provider<any UndoUseCase>, bulk: @escaping Provider<any BulkUseCase>) {
        self.topic = topic
        self.undo = undo
        self.bulk = bulk
    }

    package let topic: String

    package var commands: [Command] {
        [
            Command(
                "undo", [.dryRun], "Take back the last add, edit, delete or import.",
                detail:
                    "It shows what it will do, and asks. It goes one step, and leaves alone what has been changed since.",
                retryCheck: retryCheck, run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        let useCase = try context.useCase(undo)
        let plan: UndoPlan
        do { plan = try await load(useCase.plan) } catch {
            var failure = Failure(error)
            if case .invalidInput = failure.error {
                failure.advice = "A rule forbids going back, so this cannot be undone."
            }
            throw failure
        }
        var view = UndoView(plan: plan, isDryRun: context.has(.dryRun), titles: context.titles)
        guard !context.has(.dryRun), plan.count > 0 else { return context.show(view) }
        guard try await context.agrees(to: "Take that back?", after: view.preview(width: context.console.width)) else {
            return
        }
        try context.shown().forget()
        let result = try await context.runJob { () async throws(AppError) in try await useCase.run(plan) }
        if result.problem != nil { view.notices.forEach(context.console.notice) }
        if result.left == 0, case .outcomeUnknown = result.problem {
            var failure = Failure(result.problem ?? .cancelled)
            failure.text =
                "The undo is not finished, since a write may or may not have been saved. The rest was taken back."
            failure.advice =
                "Run undo again when the server can be reached, or after you have settled that write; see outbox."
            throw failure
        }
        try result.requireFinished("undo")
        view.result = result
        context.show(view)
    }

    /// Stops `retry` from undoing a later command than the one that the user meant.
    private var retryCheck: RetryCheck {
        RetryCheck { context in
            try? bulk(context.connection).changeMarker()
        } allows: { context, failure in
            guard try context.useCase(bulk).changeMarker() == failure.checksum else {
                throw AppError.conflict(.changedSinceFailure)
            }
            return true
        }
    }
}
