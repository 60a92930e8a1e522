public import Domain

/// One item.
public final class ItemViewModel: ViewModel<Snapshot<Item>> {
    private let useCase: any BrowseItemsUseCase

    public init(_ useCase: any BrowseItemsUseCase) { self.useCase = useCase }

    public func show(_ id: ItemID, _ policy: OfflinePolicy) async {
        await load { preview async throws(AppError) in try await useCase.item(withID: id, policy, preview: preview) }
    }
}
