/// What a screen has to show. The last good content stays through a reload and through a failure.
public enum LoadState<Content> {
    case idle
    case loading(previous: Content?)
    case loaded(Content)
    case failed(UserMessage, previous: Content?)

    /// What is loaded or, during a load and after a failure, what was there before.
    public var content: Content? {
        switch self {
        case .idle: nil
        case .loaded(let content): content
        case .loading(let previous), .failed(_, let previous): previous
        }
    }

    /// Nil unless the state is `failed`.
    public var failure: UserMessage? { if case .failed(let message, _) = self { message } else { nil } }
    /// True also for a reload, while the earlier content is still in view.
    public var isLoading: Bool { if case .loading = self { true } else { false } }
}

extension LoadState: Equatable where Content: Equatable {}
