import Domain
import Presentation

// A write that is in the outbox is sent on from there, and never made a second time.
extension Context {
    /// Deals with a form's write that has stayed in the outbox.
    /// - Returns: Whether the shell will send it as soon as this command has returned.
    func resumesWrite<Fields>(of form: RecordFormViewModel<Fields>) async throws -> Bool {
        if let message = form.state.failure, case .outcomeUnknown(_, let entry?) = message.error {
            throw Failure(message).resuming(entry)
        }
        guard case .queued(let entry, let reason?) = try form.result().status else { return false }
        let failure = Failure(reason).resuming(entry)
        // If a sign-in fails here, the write is still queued, and the command says so.
        do {
            if try await recover(from: reason) {
                shell.followUp = resumption(after: failure)
                return true
            }
        } catch { show(failure: Failure(error)) }
        sideFailure = failure
        return false
    }

    /// Goes on from a failure once a person has removed its cause. If they do not, it is still this failure that is
    /// thrown, so that `retry` sends the write from the outbox.
    func resume(after failure: Failure) async throws {
        guard (try? await recover(from: failure.error)) == true else { throw failure }
        shell.followUp = resumption(after: failure)
    }

    /// The line that goes on from a failure, on this command's server.
    func resumption(after failure: Failure) -> [String]? {
        var server = Invocation()
        server.arguments = invocation.arguments.filter { Parameter.serverOptions.contains($0.parameter) }
        return failure.resumption.map { $0 + server.words }
    }
}

extension Failure {
    fileprivate func resuming(_ entry: Int) -> Failure {
        var failure = self
        failure.resumption = ["outbox", "retry", String(entry)]
        return failure
    }
}
