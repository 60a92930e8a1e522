import Observation
public import StrataDomain

/// A list of items. Its content is the last page that was loaded, with the items of the earlier ones in front.
@Observable
public final class ItemListViewModel: ViewModel<Snapshot<ItemPage>> {
    /// How long the typing must pause before `search` asks.
    public static let debounce = Duration.milliseconds(300)

    /// That of the list which is in view or on its way. A search changes it only once the typing pauses.
    public private(set) var query = ItemQuery()
    private let useCase: any ItemUseCase
    private let clock: any Clock<Duration>
    /// The pages that are in view or on their way, so that a refresh brings all of them.
    @ObservationIgnored private var pages = 1...1
    @ObservationIgnored private var typing: Task<Void, Never>?

    /// `clock` times the pause in typing. Nothing is loaded until it is asked for.
    public init(_ useCase: any ItemUseCase, clock: any Clock<Duration> = ContinuousClock()) {
        self.useCase = useCase
        self.clock = clock
    }

    /// Those of all the pages in view. Empty while there is no content.
    public var items: [Item] { state.content?.value.items ?? [] }
    /// Whether another page follows, and no load is under way.
    public var canLoadMore: Bool { state.content?.value.hasMore == true && !state.isLoading }

    /// Starts another list. What is cached of it shows until the server has answered.
    public func show(_ query: ItemQuery = ItemQuery(), page number: Int = 1) async {
        typing?.cancel()
        await start(query, at: number, showing: nil)
    }

    /// Adds the next page to the end.
    public func loadMore() async {
        guard canLoadMore, let loaded = state.content?.value else { return }
        pages = pages.lowerBound...loaded.number + 1
        await load { [query] () async throws(AppError) in try await page(after: loaded, of: query) }
    }

    /// Loads the pages that are in view again.
    public func refresh() async {
        await load(showing: cachedPages() ?? state.content) { [query, pages] () async throws(AppError) in
            var list = try await useCase.page(pages.lowerBound, of: query)
            while list.value.number < pages.upperBound, list.value.hasMore {
                list = try await page(after: list.value, of: query)
            }
            return list
        }
    }

    /// Searches once the typing pauses. An empty text shows the list without a search.
    public func search(_ text: String) {
        var wanted = query
        wanted.text = text.isEmpty ? nil : text
        // The old search is disowned first, so that neither its result nor its cancellation shows.
        setState(.loading(previous: state.content))
        typing?.cancel()
        typing = Task { [wanted] in
            guard (try? await clock.sleep(for: Self.debounce)) != nil, !Task.isCancelled else { return }
            await start(wanted, at: 1, showing: state.content)
        }
    }

    /// Refreshes whenever the items change, until it is cancelled.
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

    /// The pages that are in view, as one. Nil unless all of them are cached.
    private func cachedPages() -> Snapshot<ItemPage>? {
        let cached = pages.compactMap { useCase.cachedPage($0, of: query) }
        guard cached.count == pages.count, var all = cached.last else { return nil }
        all.value.items = cached.flatMap(\.value.items)
        return all
    }

    /// Someone else's write shifts the pages, so an item can come again. It keeps its first place.
    private func page(after loaded: ItemPage, of query: ItemQuery) async throws(AppError) -> Snapshot<ItemPage> {
        var next = try await useCase.page(loaded.number + 1, of: query)
        let ids = Set(loaded.items.map(\.id))
        next.value.items = loaded.items + next.value.items.filter { !ids.contains($0.id) }
        return next
    }
}
