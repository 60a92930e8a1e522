import StrataDomain
import StrataTerminal

/// Remembers the version of each item that this shell last showed. A write is based on that version, so it never
/// overwrites a change that the user has not seen.
@MainActor
final class ShownItems {
    private var items: [Item.ID: Item] = [:]

    subscript(id: Item.ID) -> Item? {
        get { items[id] }
        set { items[id] = newValue }
    }

    var idsAndNames: [String] { items.values.flatMap { [$0.id.text, $0.fields.name] } }

    /// Remembers the rows of a list. A table does not show every field. If a hidden field has changed, the user has not
    /// seen that change, so the older version of the item is kept.
    func remember(_ rows: [Item], withEveryField: Bool) {
        for row in rows {
            let changes = items[row.id].map { row.fields.changes(from: $0.fields) } ?? []
            if withEveryField || changes.allSatisfy({ ItemListView.fields.contains($0.field) }) { items[row.id] = row }
        }
    }
}

extension Parameter {
    static let item = word("ITEM") { (try? $0.shownItems().idsAndNames) ?? [] }
}

extension ItemUseCase {
    /// Finds an item by its id or its name. An id has priority: if one item has the id `42` and another item is named
    /// "42", the first item is chosen.
    fileprivate func id(ofItemKnownAs text: String) async throws(AppError) -> Item.ID {
        let id = Item.ID(text)
        guard let named = try await self.id(ofItemNamed: text), named != id else { return id }
        guard !text.contains(where: \.isSpace) else { return named }
        do { return try await item(withID: id).value.id } catch {
            switch error {
            case .notFound, .invalidInput: return named
            default: throw error
            }
        }
    }
}

extension Context {
    func shownItems() throws -> ShownItems { try memory().object { ShownItems() } }

    /// Returns the id for the `ITEM` argument. In the interactive shell, the argument can also be a name, or a row such
    /// as `@2`. The argument is replaced with the id, so that `retry` uses the same item.
    func itemID(asking items: Provider<any ItemUseCase>) async throws -> Item.ID {
        let typed = self[.item] ?? ""
        var id = Item.ID(typed)
        if let row = try self.id(inRow: typed, of: "item", plural: "items") {
            id = Item.ID(row)
        } else if shell.mode != .oneShot, try shownItems()[id] == nil, try useCase(items).cachedItem(withID: id) == nil
        {
            id = try await useCase(items).id(ofItemKnownAs: typed)
        }
        invocation[.item] = id.text
        return id
    }
}
