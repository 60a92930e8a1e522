import Observation

/// Calls `body` with what `read` gives, at once and whenever something observable that it reads has changed, until the
/// task is cancelled. `Observations` does this too, but only from macOS 26.
@MainActor
func follow<Value>(_ read: () -> Value, _ body: (Value) -> Void) async {
    let (changes, sender) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    sender.yield()
    for await _ in changes where !Task.isCancelled { body(withObservationTracking(read) { sender.yield() }) }
}
