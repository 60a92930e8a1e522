public import Observation
public import StrataDomain

/// The base class of every view model. The class has one observable `state`, which `load` updates. One-off work can use
/// the class directly, without a subclass.
///
/// `load` turns an `AppError` into a `UserMessage`, so a screen has no errors to catch.
@MainActor @Observable
open class ViewModel<Content: Sendable> {
    /// The state that a screen draws. The state is `idle` until the first load.
    public private(set) var state: LoadState<Content> = .idle
    /// Whether the last load was cancelled. Cancelling is not a failure, so the state returns to its previous value.
    public private(set) var wasCancelled = false
    /// Increases each time that the state is set, so that an older load can detect that its result is out of date.
    @ObservationIgnored private var newestLoad = 0
    /// The last state other than `loading`. A cancelled load restores this state.
    @ObservationIgnored private var stateAtRest: LoadState<Content> = .idle

    public init() {}

    /// Runs `work`, and keeps showing the current content until it finishes.
    public func load(file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Content) async {
        await load(showing: state.content, file: file, line: line, work)
    }

    /// Runs `work`, and shows `preview` until it finishes. If a newer load starts first, this load's result is ignored.
    public func load(
        showing preview: Content?, file: String = #fileID, line: Int = #line,
        _ work: () async throws(AppError) -> Content
    ) async {
        Trace.record("view model", String("\(Self.self)".prefix { $0 != "<" }), file: file, line: line)
        setState(.loading(previous: preview))
        let number = newestLoad
        Trail.forgetRequest()
        do {
            let content = try await work()
            guard number == newestLoad else { return }
            setState(.loaded(content))
            Trace.record("state", "loaded", line: #line - 1)
        } catch {
            guard number == newestLoad else { return }
            Trail.recordIfUnexplained(error)
            let isCancelled = error == .cancelled
            setState(isCancelled ? stateAtRest : .failed(UserMessage(recording: error), previous: state.content))
            Trace.record("state", isCancelled ? "unchanged" : "failed", line: #line - 1)
            wasCancelled = isCancelled
        }
    }

    /// Calls `reload` after each change, until the task is cancelled.
    /// - Parameter stored: Returns the content that is saved on this device. The screen shows that content when a change
    ///   arrives while a reload is still waiting for the server.
    package func follow(
        _ changes: AsyncStream<Void>, stored: () -> Content?, reload: @escaping @MainActor () async -> Void
    ) async {
        let (requests, requester) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let reloading = Task { for await _ in requests { await reload() } }
        for await _ in changes {
            if case .idle = state { continue }
            if state.isLoading, let content = stored() { state = .loading(previous: content) }
            requester.yield()
        }
        reloading.cancel()
        await reloading.value
    }

    /// Restores the state from before `loading`. Use this method when `loading` was set without calling `load`.
    package func stopLoading() { setState(stateAtRest) }

    /// Sets the state. The result of any load that is still running will be ignored.
    package func setState(_ new: LoadState<Content>) {
        newestLoad += 1
        wasCancelled = false
        state = new
        if !new.isLoading { stateAtRest = new }
    }
}
