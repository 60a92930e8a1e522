public import Domain

/// One page of items, and the way to its neighbours.
public struct Listing: Equatable, Sendable {
    /// Which list, and how far into it.
    public struct Place: Sendable {
        let query: ItemQuery
        let pager: Pager<Item>
    }

    public let place: Place
    public let page: Page<Item>

    /// Whether two listings show the same.
    public static func == (left: Listing, right: Listing) -> Bool {
        left.page.elements == right.page.elements && left.page.totalCount == right.page.totalCount
    }

    public var number: Int { place.pager.position.number ?? 1 }
    public var next: Place? { place.pager.next(after: page).map { Place(query: place.query, pager: $0) } }
    public var previous: Place? { place.pager.previous.map { Place(query: place.query, pager: $0) } }
}

/// A list of items, with its filters and its order.
public final class ItemListViewModel: ViewModel<Snapshot<Listing>> {
    private let useCase: any BrowseItemsUseCase
    private let policy: OfflinePolicy

    public init(_ useCase: any BrowseItemsUseCase, _ policy: OfflinePolicy) {
        self.useCase = useCase
        self.policy = policy
    }

    public func show(_ input: ListInput) async {
        await load { preview async throws(AppError) in try await useCase.listing(for: input, policy, preview: preview) }
    }

    public func show(_ place: Listing.Place) async {
        await load { preview async throws(AppError) in try await useCase.listing(at: place, policy, preview: preview) }
    }
}

extension BrowseItemsUseCase {
    func listing(for input: ListInput, _ policy: OfflinePolicy, preview: @escaping Preview<Listing>)
        async throws(AppError)
        -> Snapshot<Listing>
    {
        let (query, pager) = try input.validated()
        return try await listing(at: Listing.Place(query: query, pager: pager), policy, preview: preview)
    }

    func listing(at place: Listing.Place, _ policy: OfflinePolicy, preview: @escaping Preview<Listing>)
        async throws(AppError)
        -> Snapshot<Listing>
    {
        @Sendable func placed(_ page: Snapshot<Page<Item>>) -> Snapshot<Listing> {
            Snapshot(Listing(place: place, page: page.value), from: page.source, storageProblem: page.storageProblem)
        }
        return placed(try await list(place.query, at: place.pager, policy) { await preview(placed($0)) })
    }
}
