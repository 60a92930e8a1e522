import Observation
public import StrataDomain

/// The view model for a list of items. The state's content is the last page that was loaded, and its `items` also
/// include the items of the earlier pages.
@Observable
public final class ItemListViewModel: ViewModel<Snapshot<ItemPage>> {
    /// How long the user must stop typing before `search` sends a request.
    public static let debounce = Duration.milliseconds(300)

    /// The query of the list that is shown or loading. A search changes the query only after the user stops typing.
    public private(set) var query = ItemQuery()
    private let useCase: any ItemUseCase
    private let clock: any Clock<Duration>
    /// The numbers of the pages that are shown or loading. `refresh` reloads all of these pages.
    @ObservationIgnored private var pages = 1...1
    @ObservationIgnored private var searchTask: Task<Void, Never>?

    /// `clock` measures the debounce delay. The initializer does not load anything.
    public init(_ useCase: any ItemUseCase, clock: any Clock<Duration> = ContinuousClock()) {
        self.useCase = useCase
        self.clock = clock
    }

    /// The items of all loaded pages. Empty while there is no content.
    public var items: [Item] { state.content?.value.items ?? [] }
    /// Whether there is another page, and nothing is loading.
    public var canLoadMore: Bool { state.content?.value.hasMore == true && !state.isLoading }

    /// Loads the list for a new query. A cached page is shown until the server answers.
    public func show(_ query: ItemQuery = ItemQuery(), page number: Int = 1) async {
        searchTask?.cancel()
        await start(query, at: number, showing: nil)
    }

    /// Loads the next page, and appends its items to the list.
    public func loadMore() async {
        guard canLoadMore, let loaded = state.content?.value else { return }
        pages = pages.lowerBound...loaded.number + 1
        await load { [query] () async throws(AppError) in try await page(after: loaded, of: query) }
    }

    /// Reloads all the pages that are shown.
    public func refresh() async {
        await load(showing: cachedPages() ?? state.content) { [query, pages] () async throws(AppError) in
            var list = try await useCase.page(pages.lowerBound, of: query)
            while list.value.number < pages.upperBound, list.value.hasMore {
                list = try await page(after: list.value, of: query)
            }
            return list
        }
    }

    /// Searches after the user stops typing. An empty text shows the list without a search.
    public func search(_ text: String) {
        var newQuery = query
        newQuery.text = text.isEmpty ? nil : text
        // Set the state before cancelling the old search, so that its result and its cancellation are both ignored.
        setState(.loading(previous: state.content))
        searchTask?.cancel()
        searchTask = Task { [newQuery] in
            guard (try? await clock.sleep(for: Self.debounce)) != nil, !Task.isCancelled else { return }
            await start(newQuery, at: 1, showing: state.content)
        }
    }

    /// Refreshes the list each time that the items change, until the task is cancelled.
    public func follow() async {
        await follow(useCase.changes(), stored: cachedPages, reload: refresh)
    }

    private func start(_ query: ItemQuery, at number: Int, showing fallback: Snapshot<ItemPage>?) async {
        self.query = query
        pages = number...number
        await load(showing: cachedPages() ?? fallback) { () async throws(AppError) in
            try await useCase.page(number, of: query)
        }
    }

    /// Combines the cached copies of the shown pages into one page. Returns nil unless all of them are cached.
    private func cachedPages() -> Snapshot<ItemPage>? {
        let cached = pages.compactMap { useCase.cachedPage($0, of: query) }
        guard cached.count == pages.count, var all = cached.last else { return nil }
        all.value.items = cached.flatMap(\.value.items)
        return all
    }

    /// Fetches the next page and appends it to `loaded`. Another user's write can shift items between pages, so an item
    /// can arrive twice. Only its first occurrence is kept.
    private func page(after loaded: ItemPage, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        var next = try await useCase.page(loaded.number + 1, of: query)
        let ids = Set(loaded.items.map(\.id))
        next.value.items = loaded.items + next.value.items.filter { !ids.contains($0.id) }
        return next
    }
}
