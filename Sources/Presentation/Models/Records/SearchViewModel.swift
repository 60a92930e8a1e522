public import Domain

/// Results that follow the typing.
public final class SearchViewModel: ViewModel<Snapshot<Listing>> {
    public static let debounce: Duration = .milliseconds(300)
    private let useCase: any BrowseItemsUseCase
    private let policy: OfflinePolicy
    private let clock: any Clock<Duration>
    private(set) var search: Task<Void, Never>?

    public init(
        _ useCase: any BrowseItemsUseCase, _ policy: OfflinePolicy, clock: any Clock<Duration> = ContinuousClock()
    ) {
        self.useCase = useCase
        self.policy = policy
        self.clock = clock
    }

    /// Cancels the search in flight. It is disowned first, so that its cancellation is never shown as a failure.
    public func type(_ text: String, limit: Int = 8) {
        settle(on: text.isEmpty ? .idle : .loading(previous: state.content))
        search?.cancel()
        guard !text.isEmpty else { return }
        search = Task {
            guard (try? await clock.sleep(for: Self.debounce)) != nil, !Task.isCancelled else { return }
            await load { preview async throws(AppError) in
                try await useCase.listing(for: ListInput(text: text, pageSize: String(limit)), policy, preview: preview)
            }
        }
    }

    /// Waits until the state answers the text that was typed last.
    public func finish() async {
        await withTaskCancellationHandler {
            await search?.value
        } onCancel: { [search] in
            search?.cancel()
        }
    }
}
