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

    /// Chooses a collection for a command that means the first without it.
    static func collection(among schemas: [Schema]) -> Parameter {
        option("--collection", "NAME") { _ in schemas.map(\.name.plural) }
    }
}

// What the shell remembers of the records that it has shown.
extension Context {
    func shown() throws -> ShownRecords { try memory().object { ShownRecords() } }

    func noteTable(of records: [AnyRecord], in collection: CollectionName) throws {
        try memory().object { TableRows() }.ids[collection] = records.map(\.id)
        // Outside the shell there is no later command to base on them.
        if shell.mode != .oneShot { records.forEach(has(.json) ? try shown().note : try shown().noteRow) }
    }

    /// The id that an argument stands for. It replaces an `@N` in the line, so that `retry` means the same record.
    func recordID(_ parameter: Parameter, in collection: CollectionName) throws -> String {
        let text = self[parameter] ?? ""
        guard text.hasPrefix("@"), let row = Int(text.dropFirst()) else { return text }
        guard shell.mode != .oneShot else {
            throw Failure("\(text) works only inside the shell.", "Give the \(collection.singular)'s id.")
        }
        let ids = try memory().object { TableRows() }.ids[collection] ?? []
        guard row >= 1, row <= ids.count else {
            throw Failure(
                "No table of \(collection.plural) in view has a row \(row).", "Run \(collection.plural) list first.")
        }
        invocation[parameter] = ids[row - 1]
        return ids[row - 1]
    }

    /// What was typed for a field. A reference may be given as `@N`.
    func value(_ parameter: Parameter, of field: FieldInfo) throws -> String? {
        guard has(parameter), let target = field.target else { return self[parameter] }
        return try recordID(parameter, in: target)
    }

    /// The paging options of a list or a search.
    func listInput() throws -> ListInput {
        if has(.all), has(.page) { throw invocation.misuse("--all has no pages.") }
        return ListInput(page: self[.page], pageSize: self[.perPage], wantsAll: has(.all))
    }

    func shownIDs(in collection: CollectionName) -> [String] {
        shell.mode == .oneShot ? [] : (try? shown().all(in: collection).map(\.id)) ?? []
    }

    func suggestions(for field: FieldInfo) -> [String] {
        field.choices ?? field.target.map(shownIDs) ?? (field.kind == .yesOrNo ? ["yes", "no"] : [])
    }
}
