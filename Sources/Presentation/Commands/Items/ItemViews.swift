import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows one item with all of its fields, as text or JSON.
struct ItemView: View {
    let item: Item
    /// A short hash of the server and the account. A script can use it to tell where an item's id is valid.
    let origin: String

    func lines(width: Int?) -> [Text] {
        let fields = item.fields.texts.filter { $0.field != "name" && !$0.text.isEmpty }.map { ($0.field, $0.text) }
        let rest: [(String, String?)] = [
            ("picture", item.imageURL.map { _ in "yes" }),
            ("created", item.createdAt.displayText), ("updated", item.updatedAt.displayText),
        ]
        return Text.wrapping(item.fields.name, to: width, .bold)
            + labelled([("id", item.id.text)] + fields + rest, width: width)
    }

    var json: JSON {
        let fields = item.fields
        return [
            "id": JSON(item.id.text),
            "name": JSON(fields.name),
            "description": JSON(fields.description.isEmpty ? nil : fields.description),
            "price": JSON(fields.price.description),
            "category": JSON(fields.category),
            "tags": JSON(fields.tags.map { JSON($0) }),
            "image_url": JSON(item.imageURL),
            "created_at": JSON(item.createdAt.rfc3339),
            "updated_at": JSON(item.updatedAt.rfc3339),
            "pending": JSON(item.isPending),
            "version": JSON(item.version),
            "origin": JSON(origin),
        ]
    }
}

/// Shows one page of items, as a table or JSON.
struct ItemListView: View {
    private static let columns = [
        Table.Column(heading: "NAME", narrowest: 20),
        Table.Column(heading: "PRICE", isRightAligned: true),
        Table.Column(heading: "CATEGORY", narrowest: 11),
        Table.Column(heading: "TAGS", narrowest: 8),
    ]

    /// The names of the fields that the table shows. Each column heading must be a field's name in upper case.
    static let fields = columns.map { $0.heading.lowercased() }

    let page: ItemPage
    let query: ItemQuery
    let isStale: Bool
    let mode: Shell.Mode
    let origin: String

    private func cells(of fields: ItemFields) -> [Text] {
        [
            Text(fields.name), Text(fields.price.description), Text(fields.category),
            Text(TagList.text(of: fields.tags), .dim),
        ]
    }

    func lines(width: Int?) -> [Text] {
        guard page.totalCount > 0 else { return [Text("No items.", .dim)] }
        var table = Table(columns: Self.columns, rows: page.items.map { cells(of: $0.fields) })
        // A person refers to an item by its row number, but a script needs the item's id.
        if !mode.isForPerson { table.prepend("ID", page.items.map { Text($0.id.text, .dim) }) }
        if mode != .oneShot { table.prependRowNumbers() }
        let footer = pageFooter(
            number: page.number, size: query.pageSize, total: page.totalCount, pages: page.totalPages,
            hasMore: page.hasMore, mode: mode)
        return (page.items.isEmpty ? [] : table.lines(width: width)) + Text.wrapping(footer, to: width, .dim)
    }

    var json: JSON {
        [
            "items": JSON(page.items.map { ItemView(item: $0, origin: origin).json }),
            "page": JSON(page.number), "total_pages": JSON(page.totalPages), "total_count": JSON(page.totalCount),
            "stale": JSON(isStale), "unreadable": JSON(page.unreadable.count),
        ]
    }

    var notices: [String] { page.unreadable.isEmpty ? [] : [page.unreadable.sentence] }
}

/// Shows the result of adding, editing or deleting an item.
struct ItemWriteView: View {
    enum Write: Equatable {
        case none, added, deleted
        case edited(from: ItemFields)
    }

    let item: Item
    let write: Write
    let origin: String

    static func json(ofDeleted id: Item.ID) -> JSON {
        ["id": JSON(id.text), "deleted": JSON(true), "pending": JSON(false)]
    }

    func lines(width: Int?) -> [Text] {
        let name = Text(" “\(item.fields.name)”.")
        let id = Text("  \(item.id)", .dim)
        switch write {
        case .added: return [Text("Added", .green) + name + id]
        case .deleted: return [Text("Deleted", .green) + name]
        case .none: return ["Left “\(item.fields.name)” as it is."]
        case .edited(let old):
            let changes = item.fields.changes(from: old).map {
                Text("  " + change(of: $0.field, from: $0.old, to: $0.new))
            }
            return [Text("Saved", .green) + name + id] + changes.map { $0.truncated(to: width) }
        }
    }

    var json: JSON { write == .deleted ? Self.json(ofDeleted: item.id) : ItemView(item: item, origin: origin).json }
}
