/// A clock that a test moves. With `isAutomatic`, each sleep ends at once.
final class TestClock: Clock {
    struct Instant: InstantProtocol {
        var offset: Duration = .zero

        func advanced(by duration: Duration) -> Instant { Instant(offset: offset + duration) }
        func duration(to other: Instant) -> Duration { other.offset - offset }
        static func < (left: Instant, right: Instant) -> Bool { left.offset < right.offset }
    }

    private let isAutomatic: Bool
    private let state = Shared(
        (now: Instant(), sleeps: [Duration](), sleepers: [(Instant, AsyncStream<Void>.Continuation)]()))
    let minimumResolution: Duration = .zero

    init(isAutomatic: Bool = true) { self.isAutomatic = isAutomatic }

    var now: Instant { state.value.now }
    /// Every sleep that has been asked for.
    var sleeps: [Duration] { state.value.sleeps }

    func sleep(until deadline: Instant, tolerance: Duration?) async throws {
        let (alarm, ringer) = AsyncStream.makeStream(of: Void.self)
        state.update {
            $0.sleeps.append($0.now.duration(to: deadline))
            $0.sleepers.append((deadline, ringer))
        }
        if isAutomatic { advance(by: now.duration(to: deadline)) }
        for await _ in alarm {}
        try Task.checkCancellation()
    }

    func advance(by duration: Duration) {
        state.update { state in
            state.now.offset += max(duration, .zero)
            for (deadline, ringer) in state.sleepers where deadline <= state.now { ringer.finish() }
        }
    }
}
