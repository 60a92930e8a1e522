import Domain
public import Observation

/// What a screen has to show. The last good content stays through a reload and through a failure.
public enum LoadState<Content> {
    case idle
    case loading(previous: Content?)
    case loaded(Content)
    case failed(UserMessage, previous: Content?)

    public var content: Content? {
        switch self {
        case .idle: nil
        case .loaded(let content): content
        case .loading(let previous), .failed(_, let previous): previous
        }
    }

    public var failure: UserMessage? { if case .failed(let message, _) = self { message } else { nil } }
}

extension LoadState: Equatable where Content: Equatable {}

/// One observable `state`, and the one way in which it changes. It knows no terminal, and throws nothing.
@MainActor @Observable
public class ViewModel<Content: Sendable> {
    public private(set) var state: LoadState<Content> = .idle
    @ObservationIgnored private var newestLoad = 0

    /// Shows that `work` is under way, and then how it ended. `work` may show stored content meanwhile.
    /// A slow old load never replaces a newer one.
    func load(_ work: (_ preview: @escaping @Sendable (Content) async -> Void) async throws(AppError) -> Content) async
    {
        newestLoad += 1
        let number = newestLoad
        state = .loading(previous: state.content)
        do {
            let content = try await work { await self.show(.loading(previous: $0), ifNewest: number) }
            show(.loaded(content), ifNewest: number)
        } catch { show(.failed(UserMessage(noting: error), previous: state.content), ifNewest: number) }
    }

    /// Sets the state, and disowns any load that is under way.
    func settle(on state: LoadState<Content>) {
        newestLoad += 1
        self.state = state
    }

    private func show(_ state: LoadState<Content>, ifNewest number: Int) {
        if number == newestLoad { self.state = state }
    }
}
