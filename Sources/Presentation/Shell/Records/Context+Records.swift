import Domain
import Presentation

/// The ids in the last table of each collection, which `@N` points into.
private final class TableRows {
    var ids: [CollectionName: [String]] = [:]
}

extension Parameter {
    static let page = option("--page", "N")
    static let perPage = option("--per-page", "N")
    static let all = option("--all")

    /// The options that choose and shape the rows of a list or an export.
    static func selecting(_ schema: Schema) -> [Parameter] {
        let names = schema.fields.map(\.name)
        return [
            option("--where", "CONDITION", repeats: true) { _ in names },
            option("--columns", "A,B") { $0.continuingList(with: names) },
        ]
    }

    static let columns = option("--columns", "A,B")

    /// Chooses a collection for a command that means the first without it.
    static func collection(among schemas: [Schema]) -> Parameter {
        option("--collection", "NAME") { _ in schemas.map(\.name.plural) }
    }
}

// What the shell remembers of the records that it has shown.
extension Context {
    func shown() throws -> ShownRecords { try memory().object { ShownRecords() } }

    /// `fields` are those in the table, if the user has chosen them.
    func noteTable(of records: [AnyRecord], in collection: CollectionName, showing fields: [FieldInfo]? = nil) throws {
        try memory().object { TableRows() }.ids[collection] = records.map(\.id)
        // Outside the shell there is no later command to base on them.
        guard shell.mode != .oneShot else { return }
        let shown = try shown()
        for record in records {
            if let fields, shown[record.id, in: collection] != nil {
                shown.note(fields, of: record)
            } else if has(.json) {
                shown.note(record)
            } else {
                shown.noteRow(record)
            }
        }
    }

    /// The id in a row of the last table.
    func id(inRow row: Int, of collection: CollectionName) throws -> String {
        guard shell.mode != .oneShot else {
            throw Failure("@\(row) works only inside the shell.", "Give the \(collection.singular)'s id.")
        }
        let ids = try memory().object { TableRows() }.ids[collection] ?? []
        guard row >= 1, row <= ids.count else {
            throw Failure(
                "No table of \(collection.plural) in view has a row \(row).", "Run \(collection.plural) list first.")
        }
        return ids[row - 1]
    }

    /// The id in that row, if the text is one such as `@2`. Any other text is returned as it is.
    func replacingRow(_ text: String, of collection: CollectionName) throws -> String {
        guard text.hasPrefix("@"), let row = Int(text.dropFirst()) else { return text }
        return try id(inRow: row, of: collection)
    }

    /// The names after `--columns`, if it is given.
    var columnNames: [String]? { self[.columns].map(TagList.tags) }

    /// For Tab in a list such as `a,b`: each choice, after the part that is complete.
    func continuingList(with choices: [String]) -> [String] {
        let complete = typedValue.lastIndex(of: ",").map { String(typedValue[...$0]) } ?? ""
        return choices.map { complete + $0 }
    }

    /// The paging options of a list or a search.
    func listInput() throws -> ListInput {
        if has(.all), has(.page) { throw invocation.misuse("--all has no pages.") }
        return ListInput(page: self[.page], pageSize: self[.perPage], wantsAll: has(.all))
    }
}
