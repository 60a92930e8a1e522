import Domain

/// What one shell has shown of one account's catalogue.
@MainActor
final class ShellMemory {
    typealias Turn = @MainActor (Context) async throws(UserMessage) -> Void

    /// The last table, which `@N` points into.
    private(set) var rows: [ItemID] = []
    /// Each item as it was last shown, which is what an edit is based on.
    var shown: [ItemID: Item] = [:]
    /// The ways on from the last list. Nil until there has been one.
    var paging: (next: Turn?, previous: Turn?)?
    var hasSynced = false

    func noteTable(of items: [Item]) {
        rows = items.map(\.id)
        for item in items { shown[item.id] = item }
    }
}
