import EngineDomain
import EngineEndpoints
import StrataDomain
import StrataInfrastructure

/// A column of a CSV export, or a JSON key of a JSON export.
enum ExportColumn: Equatable {
    case id
    case field(FieldInfo)
    case version, origin, imageURL, createdAt, updatedAt

    static func all(of schema: Schema) -> [ExportColumn] {
        [.id] + schema.fields.map(ExportColumn.field) + [.version, .origin] + (schema.hasPicture ? [.imageURL] : []) + [
            .createdAt, .updatedAt,
        ]
    }

    var name: String {
        switch self {
        case .id: "id"
        case .field(let field): field.name
        case .version: "version"
        case .origin: "origin"
        case .imageURL: "image_url"
        case .createdAt: "created_at"
        case .updatedAt: "updated_at"
        }
    }

    func text(of record: AnyRecord, _ marks: ExportMarks) -> String {
        switch self {
        case .id: record.id
        case .field(let field): record.fields.text(of: field)
        case .version: String(marks.version(of: record))
        case .origin: marks.origin
        case .imageURL: record.imageURL ?? ""
        case .createdAt: record.creation?.rfc3339 ?? ""
        case .updatedAt: record.lastChange?.rfc3339 ?? ""
        }
    }

    fileprivate func json(of record: AnyRecord, _ marks: ExportMarks) -> JSONValue {
        switch self {
        case .field(let field): record.fields[field] == .text("") ? .null : field.json(record.fields[field])
        case .version: .integer(marks.version(of: record))
        case .imageURL: .string(record.imageURL)
        case .id, .origin, .createdAt, .updatedAt: .string(text(of: record, marks))
        }
    }
}

extension [ExportColumn] {
    /// Encodes a record as one line of JSON, with its keys in the order of the columns. `JSONEncoder` does not keep
    /// that order.
    func object(for record: AnyRecord, _ marks: ExportMarks) -> JSONValue {
        .members(map { ($0.name, $0.json(of: record, marks)) })
    }
}
