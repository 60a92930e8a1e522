/// The loading state of a screen. The last loaded content stays available during a reload and after a failure.
public enum LoadState<Content> {
    case idle
    case loading(previous: Content?)
    case loaded(Content)
    case failed(UserMessage, previous: Content?)

    /// The loaded content. During a load and after a failure, this is the previous content.
    public var content: Content? {
        switch self {
        case .idle: nil
        case .loaded(let content): content
        case .loading(let previous), .failed(_, let previous): previous
        }
    }

    public var failure: UserMessage? { if case .failed(let message, _) = self { message } else { nil } }
    /// Also true during a reload, while the previous content is still shown.
    public var isLoading: Bool { if case .loading = self { true } else { false } }
}

extension LoadState: Equatable where Content: Equatable {}
