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
    public var isLoading: Bool { if case .loading = self { true } else { false } }
}

extension LoadState: Equatable where Content: Equatable {}
