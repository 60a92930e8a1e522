import Domain

/// The limits on an imported file, which is held in memory.
enum ImportLimits {
    static let rows = 1_000_000
    static let cellBytes = 1 << 20
    static let objectBytes = 4 << 20
    static let fileBytes = 1 << 30
}

extension [ExportColumn] {
    /// Reads a heading in any case and spacing.
    func column(headed heading: String) -> ExportColumn? {
        if let exact = first(where: { $0.name == heading }) { return exact }
        let letters = heading.lowercased().filter { $0.isLetter || $0.isNumber }
        return first { $0.name.filter { $0 != "_" } == letters }
    }
}

extension ExportColumn {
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
        // The server sets these.
        case .imageURL, .createdAt: break
        }
    }
}

extension AppError {
    static func badFile(_ reason: ValidationError, row: Int? = nil) -> AppError {
        .invalidInput([FieldError("file", reason, row: row)])
    }

    static let tooManyRows = badFile(.tooManyRows(maximum: ImportLimits.rows))
}
