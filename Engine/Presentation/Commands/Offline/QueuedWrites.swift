import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
import StrataTerminal

// A write that is already in the outbox is sent from there. Its command is never run a second time.
extension Context {
    enum QueuedWrite {
        /// The command reports how the write ended.
        case toReport
        /// The user has fixed what blocked the write. The shell sends it with a follow-up command, which reports the
        /// result.
        case toSendNext
    }

    /// Checks how a form's write ended. If it stayed in the outbox because the sign-in ended, an interactive user is
    /// asked to sign in again.
    /// - Throws: The write's failure. If its outcome is unknown, `retry` will send its outbox entry.
    func handleQueuedWrite<Fields>(of form: RecordFormViewModel<Fields>) async throws -> QueuedWrite {
        if let message = form.state.failure, let entry = message.error.unknownOutcome?.entry {
            throw Failure(message, inOutboxAs: entry)
        }
        let status = try form.result().status
        guard case .queued(let entry, let reason?) = status else { return .toReport }
        let failure = Failure(reason, inOutboxAs: entry)
        // If a sign-in fails here, the write is still queued, and the command says so.
        do {
            if try await recover(from: reason) {
                shell.followUp = lineToResume(after: failure)
                return .toSendNext
            }
        } catch { show(failure: Failure(error)) }
        sideFailure = failure
        return .toReport
    }

}

extension Failure {
    fileprivate init(_ error: any Error, inOutboxAs entry: Int) {
        self.init(error)
        resumption = ["outbox", "retry", String(entry)]
    }
}
