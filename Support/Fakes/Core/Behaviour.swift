public import StrataDomain
import Synchronization

/// How a fake answers: at once, with a failure, or only when a test or a preview lets it. Every fake has one.
public final class Behaviour: Sendable {
    private struct State {
        var calls: [String] = []
        var failure: AppError?
        var isHolding = false
        var held: [AsyncStream<Void>.Continuation] = []
    }

    private let state = Mutex(State())

    /// Answers at once, until it is told to hold or to fail.
    public init() {}

    /// What the fake has been asked, in order.
    public var calls: [String] { state.withLock { $0.calls } }

    /// Every call throws this, until it is set to nil.
    public var failure: AppError? {
        get { state.withLock { $0.failure } }
        set { state.withLock { $0.failure = newValue } }
    }

    /// Keeps each call waiting until `release`, so that a view model stays in its `loading` state.
    public func hold() { state.withLock { $0.isHolding = true } }

    /// Lets later calls through. The calls that are waiting stay so until `release`.
    public func holdNoMore() { state.withLock { $0.isHolding = false } }

    /// Lets every waiting call go on, and holds no later one.
    public func release() {
        state.withLock { state in
            state.isHolding = false
            while let call = state.held.popLast() { call.finish() }
        }
    }

    /// A fake calls this first in each method that would make a request.
    public func perform(_ call: String) async throws(AppError) {
        let (wait, ending) = AsyncStream.makeStream(of: Void.self)
        state.withLock { state in
            state.calls.append(call)
            if state.isHolding { state.held.append(ending) } else { ending.finish() }
        }
        for await _ in wait {}
        if Task.isCancelled { throw .cancelled }
        if let failure { throw failure }
    }
}
