public import StrataDomain

/// One item.
public final class ItemDetailViewModel: ViewModel<Snapshot<Item>> {
    private let useCase: any ItemUseCase
    private var id: Item.ID?

    /// Loads nothing until `show` is called.
    public init(_ useCase: any ItemUseCase) { self.useCase = useCase }

    /// What is cached of it shows until the server has answered.
    public func show(_ id: Item.ID) async {
        let inView = id == self.id ? state.content : nil
        self.id = id
        await load(showing: useCase.cachedItem(withID: id) ?? inView) { () async throws(AppError) in
            try await useCase.item(withID: id)
        }
    }

    /// Loads it again whenever the items change, until it is cancelled.
    public func follow() async {
        await follow(useCase.changes()) {
            id.flatMap(useCase.cachedItem)
        } reload: { [self] in
            if let id { await show(id) }
        }
    }
}
