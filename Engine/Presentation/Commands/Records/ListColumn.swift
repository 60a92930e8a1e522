import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// One column of a list.
enum ListColumn: Equatable {
    case id
    case field(FieldInfo)
    case createdAt, updatedAt

    /// - Throws: `invalidInput`, which lists the valid column names.
    static func named(_ names: [String], in schema: Schema) throws(AppError) -> [ListColumn] {
        let all = [.id] + schema.fields.map(ListColumn.field) + [.createdAt, .updatedAt]
        let chosen = names.compactMap { name in all.first { $0.name == name } }
        guard chosen.count == names.count, !chosen.isEmpty else {
            throw .invalid("columns", .notOneOf(all.map(\.name)))
        }
        return chosen
    }

    var name: String {
        switch self {
        case .id: "id"
        case .field(let field): field.name
        case .createdAt: "created_at"
        case .updatedAt: "updated_at"
        }
    }

    var field: FieldInfo? { if case .field(let field) = self { field } else { nil } }
    var layout: Table.Column { field?.column ?? Table.Column(heading: name.uppercased()) }

    func cell(of record: AnyRecord) -> Text {
        switch self {
        case .id: Text(record.id, .dim)
        case .field(let field): record.cell(field)
        case .createdAt: Text(record.creation?.displayText ?? "")
        case .updatedAt: Text(record.lastChange?.displayText ?? "")
        }
    }
}
