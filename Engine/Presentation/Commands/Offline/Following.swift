import Observation

/// Calls `body` with the result of `read`: once immediately, and again whenever an observable value that `read` uses
/// changes, until the task is cancelled. `Observations` does the same, but needs macOS 26.
@MainActor
func follow<Value>(_ read: () -> Value, _ body: (Value) -> Void) async {
    let (changes, sender) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    sender.yield()
    for await _ in changes where !Task.isCancelled { body(withObservationTracking(read) { sender.yield() }) }
}
