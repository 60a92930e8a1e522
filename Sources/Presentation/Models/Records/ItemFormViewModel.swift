public import Domain

/// The form that adds, edits or deletes an item. `shown` is the item as the user last saw it, if they have.
public final class ItemFormViewModel: ViewModel<WriteResult> {
    private let useCase: any EditItemsUseCase
    private let policy: OfflinePolicy

    public init(_ useCase: any EditItemsUseCase, _ policy: OfflinePolicy) {
        self.useCase = useCase
        self.policy = policy
    }

    public func add(_ input: ItemInput) async {
        await load { _ async throws(AppError) in try await useCase.add(input, policy) }
    }

    public func edit(_ id: ItemID, shown: Item?, _ input: ItemInput) async {
        await load { _ async throws(AppError) in try await useCase.edit(id, shown: shown, input, policy) }
    }

    /// `confirm` is asked with the very item that would be deleted.
    public func delete(_ id: ItemID, shown: Item?, confirm: (Item) async -> Bool) async {
        await load { _ async throws(AppError) in
            let item = try await useCase.itemToDelete(id, shown: shown, policy)
            return await confirm(item) ? try await useCase.delete(item, policy) : .unchanged(item)
        }
    }
}
