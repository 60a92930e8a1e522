public import EngineDomain
public import StrataDomain
public import StrataPresentation

/// The part of a list that has been loaded.
public struct Listing<Fields: RecordFields>: Equatable, Sendable {
    /// The query that the pages were requested with.
    public let query: RecordQuery
    /// The numbers of the loaded pages.
    public internal(set) var numbers: ClosedRange<Int>
    /// The records of all loaded pages, with the counts of the last page.
    public internal(set) var page: Page<Record<Fields>>

    /// A concurrent write shifts the pages, so a record can appear twice. Only its first occurrence is kept.
    fileprivate mutating func append(_ next: Page<Record<Fields>>) {
        let held = page.elements
        let ids = Set(held.map(\.id))
        page = next
        page.elements = held + next.elements.filter { !ids.contains($0.id) }
        numbers = numbers.lowerBound...numbers.upperBound + 1
    }
}

/// A list of one collection, with its filters, its search and its order.
public final class RecordListViewModel<Fields: RecordFields>: ViewModel<Snapshot<Listing<Fields>>> {
    /// How long the typing must pause before a search begins.
    public static var debounce: Duration { .milliseconds(300) }
    /// The options of the list that was started last. A search changes them only once the typing has paused.
    public private(set) var input = ListInput()
    private let useCase: any RecordUseCase<Fields>
    private let clock: any Clock<Duration>
    private var typing: Task<Void, Never>?
    /// Includes a page that is still loading, so that a refresh which replaces that load fetches the page too.
    private var pagesWanted = 1
    /// Buffers changes from the moment that a list starts loading, so that `follow` misses none even if it is called
    /// later.
    private var changesSinceStart: AsyncStream<Void>?

    /// `clock` times the pause before a search. Nothing is loaded until `show` or `search` is called.
    public init(_ useCase: any RecordUseCase<Fields>, clock: any Clock<Duration> = ContinuousClock()) {
        self.useCase = useCase
        self.clock = clock
    }

    /// The records of all loaded pages. Empty while there is nothing to show.
    public var records: [Record<Fields>] { state.content?.value.page.elements ?? [] }
    /// Whether there is another page, and no load is under way.
    public var canLoadMore: Bool { state.content?.value.page.hasMore == true && !state.isLoading }

    /// Loads a new list. The stored records are shown until the server answers.
    public func show(_ input: ListInput = ListInput()) async {
        typing?.cancel()
        await start(input, showing: nil)
    }

    /// Like the other `show`, but with a typed query.
    public func show(_ query: Query<Fields>) async { await show(query.input) }

    /// Adds the next page to the end.
    public func loadMore() async {
        guard canLoadMore, let listing = state.content?.value else { return }
        pagesWanted = listing.numbers.count + 1
        await load { () async throws(AppError) in try await appendingNextPage(to: listing) }
    }

    /// Reloads all the pages that have been loaded.
    public func refresh() async {
        await load(showing: cachedListing() ?? state.content) { () async throws(AppError) in
            try await fetch(pages: pagesWanted)
        }
    }

    /// Searches once the typing pauses. An empty text shows the list without a search.
    public func search(_ text: String, pageSize: Int? = nil) {
        var wanted = input
        wanted.text = text.isEmpty ? nil : text
        wanted.page = nil
        wanted.pageSize = pageSize.map(String.init) ?? wanted.pageSize
        // Set the state before cancelling, so that neither the old search's result nor its cancellation is shown.
        setState(.loading(previous: state.content))
        typing?.cancel()
        typing = Task { [wanted] in
            guard (try? await clock.sleep(for: Self.debounce)) != nil, !Task.isCancelled else { return }
            await start(wanted, showing: state.content)
        }
    }

    /// Waits until the state has the result for the text that was typed last.
    public func finishSearch() async {
        await withTaskCancellationHandler {
            await typing?.value
        } onCancel: { [typing] in
            typing?.cancel()
        }
        if Task.isCancelled, state.isLoading { stopLoading() }
    }

    /// Cancels any search, and empties the list.
    public func clear() {
        setState(.idle)
        typing?.cancel()
    }

    /// Refreshes the list whenever the collection changes, until the task is cancelled.
    public func follow() async {
        await follow(changesSinceStart.take() ?? useCase.changes(), stored: cachedListing, reload: refresh)
    }

    private func start(_ wanted: ListInput, showing fallback: Snapshot<Listing<Fields>>?) async {
        input = wanted
        pagesWanted = 1
        changesSinceStart = useCase.changes()
        await load(showing: cachedListing() ?? fallback) { () async throws(AppError) in
            try await fetch(pages: 1)
        }
    }

    private func fetch(pages count: Int) async throws(AppError) -> Snapshot<Listing<Fields>> {
        let (query, first) = try input.validated(for: Fields.schema)
        if first == 1, count > 1, let listing = try await fetchAsOnePage(count, of: query) { return listing }
        var listing = try await useCase.page(first, of: query).map {
            Listing(query: query, numbers: first...first, page: $0)
        }
        while listing.value.numbers.count < count, listing.value.page.hasMore {
            listing = try await appendingNextPage(to: listing.value)
        }
        return listing
    }

    /// Fetches the first `count` pages in one request. Returns nil if they are too large for one request, or if the
    /// server returns fewer records than expected.
    private func fetchAsOnePage(_ count: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<
        Listing<Fields>
    >? {
        guard let size = query.pageSize, size * count <= RecordQuery.largestPage else { return nil }
        var wide = query
        wide.pageSize = size * count
        let found = try await useCase.page(1, of: wide)
        guard let total = found.value.totalCount, found.value.elements.count == min(total, size * count) else {
            return nil
        }
        let last = max(1, min(count, (total + size - 1) / size))
        return found.map {
            var page = Page($0.elements, number: last, size: size, totalCount: total)
            page.unreadable = $0.unreadable
            return Listing(query: query, numbers: 1...last, page: page)
        }
    }

    private func appendingNextPage(to listing: Listing<Fields>) async throws(AppError) -> Snapshot<Listing<Fields>> {
        try await useCase.page(listing.numbers.upperBound + 1, of: listing.query).map { page in
            var longer = listing
            longer.append(page)
            return longer
        }
    }

    private func cachedListing() -> Snapshot<Listing<Fields>>? {
        // Ignore invalid input here. The load itself reports it.
        guard
            let (query, first) = Trail.$current.withValue(nil, operation: { try? input.validated(for: Fields.schema) })
        else { return nil }
        var listing = useCase.cachedPage(first, of: query)?.map {
            Listing(query: query, numbers: first...first, page: $0)
        }
        while let held = listing?.value, held.numbers.count < pagesWanted, held.page.hasMore {
            guard let next = useCase.cachedPage(held.numbers.upperBound + 1, of: query) else { return nil }
            listing?.value.append(next.value)
        }
        return listing
    }
}
