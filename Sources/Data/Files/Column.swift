import Domain

/// A column of an exported file, or a key of its objects.
enum Column: String, CaseIterable {
    case id, name, price, category, description, tags, version, origin
    case imageURL = "image_url"
    case createdAt = "created_at"
    case updatedAt = "updated_at"

    /// Reads a heading in any case and spacing.
    init?(heading: String) {
        let letters = heading.lowercased().filter { $0.isLetter || $0.isNumber }
        guard
            let column = Self(rawValue: heading)
                ?? Self.allCases.first(where: { $0.rawValue.filter { $0 != "_" } == letters })
        else { return nil }
        self = column
    }

    var field: Field { Field(rawValue) }
}

extension ImportRow {
    mutating func set(_ column: Column, to text: String) {
        guard text.utf8.count <= Limits.importedFieldBytes else {
            return faults.append(FieldError(column.field, .tooLarge(bytes: Limits.importedFieldBytes), row: number))
        }
        var mark: String? { text.trimmed.isEmpty ? nil : text.trimmed }
        switch column {
        case .id: id = mark
        case .version: version = mark
        case .origin: origin = mark
        case .name: input[.name] = text
        case .price: input[.price] = text
        case .category: input[.category] = text
        case .description: input[.description] = text
        case .tags: input[.tags] = text
        case .updatedAt: updatedAt = mark
        // The server sets these.
        case .imageURL, .createdAt: break
        }
    }
}

extension AppError {
    static func badFile(_ reason: ValidationError, row: Int? = nil) -> AppError {
        .invalidInput([FieldError(.file, reason, row: row)])
    }

    static let tooManyRows = badFile(.tooManyRows(maximum: Limits.importedRows))
}
