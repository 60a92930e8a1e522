import StrataDomain
import StrataTerminal

/// Each item as this shell last showed it. A write is based on that, so it never overwrites what the user has not seen.
@MainActor
final class ShownItems {
    private var items: [Item.ID: Item] = [:]

    subscript(id: Item.ID) -> Item? {
        get { items[id] }
        set { items[id] = newValue }
    }

    var idsAndNames: [String] { items.values.flatMap { [$0.id.text, $0.fields.name] } }

    /// A table leaves some fields out, so a row does not count as seen if one of those has changed.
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
    /// An id wins over a name, so that `42` never means an item that is only called “42”.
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

    /// The id that `ITEM` stands for. Inside the shell that may be a row such as `@2`, or a name. The id replaces it in
    /// the line, so that `retry` means the same item.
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
