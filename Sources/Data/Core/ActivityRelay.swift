package import StrataDomain
package import StrataInfrastructure

/// Converts HTTP events into Domain's `Activity` values. The relay sees every attempt of a request, so it also records
/// each reply for the `trace` command.
package struct ActivityRelay: HTTPObserver {
    private let observer: any ActivityObserver

    package init(to observer: any ActivityObserver) { self.observer = observer }

    package func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        guard !request.isBackground else { return }
        var name: String { request.method.rawValue + " " + request.shownTarget }
        switch event {
        case .started: observer.observe(.requestStarted)
        case .answered(let status):
            observer.observe(.requestEnded)
            Trace.record("reply", "\(status.code) \(status.name ?? ""), to \(name)", line: #line - 2)
        case .failed:
            observer.observe(.requestEnded)
            Trace.record("reply", "none, to \(name)", line: #line - 2)
        case .progressed: break
        case .willRetry(let error, let delay, let attempt):
            // The request will be retried, so do not record this error for `why` or `trace`.
            let cause = Trail.$current.withValue(nil) {
                Trace.$current.withValue(nil) {
                    ErrorMapper(operation: .read(), hasAccount: true, fieldErrors: { _ in [] }).map(error)
                }
            }
            let attempts = request.isPartOfLongJob && error.response?.status == 429 ? nil : Retry.attempts
            observer.observe(.waitingToRetry(after: cause, delay: delay, attempt: attempt, of: attempts))
        }
    }
}
