import EngineDomain
import EngineInfrastructure
import StrataDomain
import StrataInfrastructure

/// The limits on an imported file, which is held in memory.
enum ImportLimits {
    static let rows = 1_000_000
    static let cellBytes = 1 << 20
    static let objectBytes = 4 << 20
    /// Importing a file needs several times its size in memory.
    static let fileBytes = min(1 << 30, Memory.limit / 6)
}

/// Finds the column that a heading in an imported file refers to.
struct ColumnFinder {
    private let mapped: [(heading: String, column: ExportColumn)]
    private let byOwnName: [ExportColumn]
    /// How many known headings a row needs to count as the header. One is enough if the user's options describe the
    /// file.
    let fewestInHeader: Int

    init(_ schema: Schema, _ options: ImportOptions) {
        let columns = ExportColumn.all(of: schema).filter { options.fixed[$0.name] == nil }
        mapped = columns.compactMap { column in options.headings[column.name].map { ($0, column) } }
        byOwnName = columns.filter { options.headings[$0.name] == nil }
        fewestInHeader = options.headings.isEmpty && options.fixed.isEmpty ? 2 : 1
    }

    func column(headed heading: String, among all: some Sequence<String>) -> ExportColumn? {
        mapped.first { heading.isHeading($0.heading, among: all) }?.column ?? byOwnName.first { $0.name == heading }
            ?? byOwnName.first { $0.name.isHeading(heading) }
            ?? byOwnName.first { column in column.formerName == heading && !all.contains(column.name) }
    }
}

extension ExportColumn {
    var formerName: String? { if case .field(let field) = self { field.formerName } else { nil } }
    var kind: FieldKind? { if case .field(let field) = self { field.kind } else { nil } }
}

extension ImportRow {
    mutating func set(_ column: ExportColumn, to text: String) {
        guard text.utf8.count <= ImportLimits.cellBytes else {
            return errors.append(FieldError(column.name, .tooLarge(bytes: ImportLimits.cellBytes), row: number))
        }
        var mark: String? { text.trimmed.isEmpty ? nil : text.trimmed }
        switch column {
        case .field(let field): input[field.name] = text
        case .id: id = mark
        case .version: version = mark
        case .origin: origin = mark
        case .updatedAt: updatedAt = mark
        case .createdAt: createdAt = mark
        case .imageURL: break
        }
    }
}

extension AppError {
    static func badFile(_ reason: ValidationError, row: Int? = nil) -> AppError {
        .invalidInput([FieldError("file", reason, row: row)])
    }

    static let tooManyRows = badFile(.file(.tooManyRows(maximum: ImportLimits.rows)))
}
