public import StrataDomain

/// The view model for a screen that shows one item.
public final class ItemDetailViewModel: ViewModel<Snapshot<Item>> {
    private let useCase: any ItemUseCase
    private var id: Item.ID?

    public init(_ useCase: any ItemUseCase) { self.useCase = useCase }

    /// Loads the item. A cached copy is shown until the server answers.
    public func show(_ id: Item.ID) async {
        let displayed = id == self.id ? state.content : nil
        self.id = id
        await load(showing: useCase.cachedItem(withID: id) ?? displayed) { () async throws(AppError) in
            try await useCase.item(withID: id)
        }
    }

    /// Reloads the item each time that the items change, until the task is cancelled.
    public func follow() async {
        await follow(useCase.changes()) {
            id.flatMap(useCase.cachedItem)
        } reload: { [self] in
            if let id { await show(id) }
        }
    }
}
