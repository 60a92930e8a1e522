public import StrataDomain
import Synchronization

/// Controls how a fake answers: immediately (the default), with an error, or only when a test or a preview allows it.
/// Every fake has a `Behaviour`.
public final class Behaviour: Sendable {
    private struct State {
        var calls: [String] = []
        var failure: AppError?
        var isHolding = false
        var held: [AsyncStream<Void>.Continuation] = []
    }

    private let state = Mutex(State())

    public init() {}

    /// The calls that the fake has received, in order.
    public var calls: [String] { state.withLock { $0.calls } }

    /// The error that every call throws. Set it to nil to let calls succeed again.
    public var failure: AppError? {
        get { state.withLock { $0.failure } }
        set { state.withLock { $0.failure = newValue } }
    }

    /// Makes each call wait until `release()` is called, so that a view model stays in its `loading` state.
    public func hold() { state.withLock { $0.isHolding = true } }

    /// Stops pausing new calls. The calls that are already waiting continue to wait until `release()` is called.
    public func holdNoMore() { state.withLock { $0.isHolding = false } }

    /// Resumes all waiting calls, and stops pausing new calls.
    public func release() {
        state.withLock { state in
            state.isHolding = false
            while let call = state.held.popLast() { call.finish() }
        }
    }

    /// Records the call, waits if calls are paused, and throws `failure` if it is set. A fake calls this method first
    /// in each method that would send a request.
    public func perform(_ call: String) async throws(AppError) {
        let (wait, continuation) = AsyncStream.makeStream(of: Void.self)
        state.withLock { state in
            state.calls.append(call)
            if state.isHolding { state.held.append(continuation) } else { continuation.finish() }
        }
        for await _ in wait {}
        if Task.isCancelled { throw .cancelled }
        if let failure { throw failure }
    }
}
