/// The invalid rows of a file. It counts them all, and counts the rows that share each bad value, but it keeps only a
/// bounded list of faults.
struct BadRows {
    private static let longestCellShown = 40

    /// Rows with the same bad value in the same column have the same fault.
    private struct Fault: Hashable {
        let field: String
        let reason: ValidationError
        let cell: String
    }

    private(set) var count = 0
    private var listed: [(fault: Fault, row: Int)] = []
    private var rowCounts: [Fault: Int] = [:]
    private var isListComplete = true

    mutating func add(_ row: ImportRow, with errors: [FieldError]) {
        count += 1
        for error in errors {
            let fault = Fault(field: error.field, reason: error.reason, cell: row.input[error.field]?.trimmed ?? "")
            // Even when the list is full, the first row of each new fault is still added.
            let isNew = rowCounts[fault] == nil && rowCounts.count < FieldError.mostNamed
            if isNew || rowCounts[fault] != nil { rowCounts[fault, default: 0] += 1 }
            if isNew || listed.count < FieldError.mostNamed {
                listed.append((fault, row.number))
            } else {
                isListComplete = false
            }
        }
    }

    /// The listed faults. If the list is incomplete, an extra first error gives the total number of invalid rows.
    var errors: [FieldError] {
        let total = isListComplete ? [] : [FieldError("file", .file(.tooManyFaults(rows: count)))]
        return total + listed.map { FieldError($0.field, reason(for: $0), row: $1) }
    }

    private func reason(for fault: Fault) -> ValidationError {
        guard !fault.cell.isEmpty else { return fault.reason }
        let shown = fault.cell.prefix(Self.longestCellShown) + (fault.cell.count > Self.longestCellShown ? "…" : "")
        return .file(.badCell(String(shown), rows: rowCounts[fault] ?? 1, reason: fault.reason))
    }
}
