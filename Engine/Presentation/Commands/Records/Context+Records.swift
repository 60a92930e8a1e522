import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
import StrataTerminal

extension Parameter {

    static let all = option("--all", summary: "List every record, in place of one page.")

    /// The options that choose the rows and columns of a list or an export.
    static func selecting(_ schema: Schema, knowing records: RecordNames? = nil) -> [Parameter] {
        let names = schema.fields.map(\.name)
        return [
            option("--where", "CONDITION", repeats: true, summary: "Choose only the records that meet this condition.")
            { context in
                guard let typed = Condition(context.typedValue), let field = schema.field(typed.name) else {
                    return schema.filterableFields.map { $0.name + "=" }
                }
                // A condition may list several choices or records.
                let start = typed.name + typed.comparison.rawValue
                let listed = String(
                    typed.value.prefix(
                        upTo: typed.value.lastIndex(of: ",").map(typed.value.index(after:)) ?? typed.value.startIndex))
                context.typedValue = String(typed.value.dropFirst(listed.count))
                return (records?.suggestions(for: field, in: schema, context) ?? field.choices ?? []).map {
                    start + listed + (listed.isEmpty ? $0 : TagList.text(of: [$0]))
                }
            },
            option("--columns", "A,B", summary: "Use only these columns, in this order.") {
                $0.continuingList(with: names)
            },
        ]
    }

    static let columns = option("--columns", "A,B", summary: "Use only these columns, in this order.")

    /// The `--collection` option, for a command that uses the first collection by default.
    static func collection(among schemas: [Schema]) -> Parameter {
        option("--collection", "NAME", summary: "Use this collection, in place of the first one.") { _ in
            schemas.map(\.name.plural)
        }
    }
}

// What the shell remembers of the records that it has shown.
extension Context {
    func shown() throws -> ShownRecords { try memory().object { ShownRecords() } }

    /// Remembers that a table showed these records, and their row numbers. `fields` are the table's columns, if the
    /// user chose them.
    func noteTable(of records: [AnyRecord], in collection: CollectionName, showing fields: [FieldInfo]? = nil) throws {
        try saveRows(records.map(\.id), of: collection.plural)
        // In one-shot mode, no later command can base an edit on these records.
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

    /// If the text is a row number such as `@2`, returns the id in that row. Any other text is returned unchanged.
    func replacingRow(_ text: String, of collection: CollectionName) throws -> String {
        try id(inRow: text, of: collection.singular, plural: collection.plural) ?? text
    }

    /// Returns the text that was typed for a field, with each row number replaced by its id.
    func replacingRows(in text: String, of field: FieldInfo) throws -> String {
        guard let target = field.target else { return text }
        return field.text(joining: try field.parts(of: text).map { try replacingRow($0, of: target) })
    }

    /// The names after `--columns`, if it is given.
    var columnNames: [String]? { self[.columns].map(TagList.tags) }

    /// The paging options of a list or a search.
    func listInput() throws -> ListInput {
        if has(.all), has(.page) { throw invocation.misuse("--all has no pages.") }
        return ListInput(page: self[.page], pageSize: self[.perPage], wantsAll: has(.all))
    }
}

extension Context {
    /// Tab completions for a list such as `a,b`: each choice, prefixed with the text up to the last comma.
    func continuingList(with choices: [String]) -> [String] {
        let complete = typedValue.lastIndex(of: ",").map { String(typedValue[...$0]) } ?? ""
        return choices.map { complete + $0 }
    }
}
