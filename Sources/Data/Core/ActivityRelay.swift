package import Domain
package import Infrastructure

/// Passes the network's events up as `Activity`, in Domain's terms.
package struct ActivityRelay: HTTPObserver {
    private let observer: any ActivityObserver

    package init(to observer: any ActivityObserver) { self.observer = observer }

    package func observe(_ event: HTTPEvent, of request: HTTPRequest) {
        guard !request.isBackground else { return }
        switch event {
        case .started: observer.observe(.requestStarted)
        case .answered, .failed: observer.observe(.requestEnded)
        case .progressed: break
        case .willRetry(let error, let delay, let attempt):
            // It is not the command's failure yet, so it leaves no note.
            let cause = Trail.$current.withValue(nil) {
                ErrorMapper(operation: .read(), hasAccount: true, fieldErrors: { _ in [] }).map(error)
            }
            let attempts = request.isPartOfLongJob && error.response?.status == 429 ? nil : Retry.attempts
            observer.observe(.waitingToRetry(after: cause, delay: delay, attempt: attempt, of: attempts))
        }
    }
}
