import Domain
import Presentation

// A write that is in the outbox is sent on from there, and never made a second time.
extension Context {
    enum QueuedWrite {
        /// The command reports how the write ended.
        case toReport
        /// The user has removed what kept it, so the shell sends it next, and that is what reports.
        case toSendNext
    }

    /// Looks at how a form's write ended. If a sign-in kept it in the outbox, a person is asked to sign in again.
    /// - Throws: The write's failure. For an unknown one, `retry` will send its entry.
    func handleQueuedWrite<Fields>(of form: RecordFormViewModel<Fields>) async throws -> QueuedWrite {
        if let message = form.state.failure, case .outcomeUnknown(_, let entry?) = message.error {
            throw Failure(message, inOutboxAs: entry)
        }
        guard case .queued(let entry, let reason?) = try form.result().status else { return .toReport }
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

    /// Goes on from a failure once a person has removed its cause. If they do not, it is still this failure that is
    /// thrown, so that `retry` sends the write from the outbox.
    func resume(after failure: Failure) async throws {
        guard (try? await recover(from: failure.error)) == true else { throw failure }
        shell.followUp = lineToResume(after: failure)
    }

    /// The failure's `resumption`, on this command's server.
    func lineToResume(after failure: Failure) -> [String]? {
        var server = Invocation()
        server.arguments = invocation.arguments.filter { Parameter.serverOptions.contains($0.parameter) }
        return failure.resumption.map { $0 + server.words }
    }
}

extension Failure {
    fileprivate init(_ error: any Error, inOutboxAs entry: Int) {
        self.init(error)
        resumption = ["outbox", "retry", String(entry)]
    }
}
