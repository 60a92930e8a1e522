public import Domain

/// One item.
public final class ItemDetailViewModel: ViewModel<Snapshot<Item>> {
    private let useCase: any ItemUseCase

    /// Loads nothing until `show` is called.
    public init(_ useCase: any ItemUseCase) { self.useCase = useCase }

    /// What is cached of it shows until the server has answered.
    public func show(_ id: Item.ID) async {
        await load(showing: useCase.cachedItem(withID: id)) { () async throws(AppError) in
            try await useCase.item(withID: id)
        }
    }

    /// Loads it again whenever the items change, until it is cancelled.
    public func follow() async {
        for await _ in useCase.changes() {
            guard let id = state.content?.value.id else { continue }
            await load { () async throws(AppError) in try await useCase.item(withID: id) }
        }
    }
}
