public import Observation
public import StrataDomain

/// One observable `state`, and the one way in which it changes. Every view model is one, and one-shot work uses it as
/// it is. This is where an `AppError` becomes a `UserMessage`, so a screen has nothing to catch.
@MainActor @Observable
open class ViewModel<Content: Sendable> {
    /// What a screen draws. It is idle until the first load.
    public private(set) var state: LoadState<Content> = .idle
    /// Whether the last load was cancelled. That is no failure, so the state is what it was before.
    public private(set) var wasCancelled = false
    @ObservationIgnored private var newestLoad = 0
    @ObservationIgnored private var stateAtRest: LoadState<Content> = .idle

    /// Begins idle, and loads nothing.
    public init() {}

    /// Runs `work`, and keeps the present content in view meanwhile.
    public func load(file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Content) async {
        await load(showing: state.content, file: file, line: line, work)
    }

    /// Runs `work`, with `preview` in view meanwhile. A slow old load never replaces a newer one.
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

    /// Calls `reload` after each change, until it is cancelled. A reload may wait long for the server, so a change that
    /// comes meanwhile is shown at once from what is `stored`.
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

    /// Ends a wait that no load is part of.
    package func stopLoading() { setState(stateAtRest) }

    /// Sets the state. The result of a load that is under way will be ignored.
    package func setState(_ new: LoadState<Content>) {
        newestLoad += 1
        wasCancelled = false
        state = new
        if !new.isLoading { stateAtRest = new }
    }
}
