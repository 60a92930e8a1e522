/// What is wrong with the rows of a file.
struct RowFaults {
    private let skipsBadRows: Bool
    private var refused = BadRows()
    private var conflicts: [FieldError] = []
    /// The invalid rows that are passed over.
    private(set) var skipped = BadRows()

    init(skipsBadRows: Bool) { self.skipsBadRows = skipsBadRows }

    /// Notes what makes a row invalid, and returns whether that is nothing.
    mutating func accept(_ row: ImportRow, with faults: [FieldError]) -> Bool {
        guard !faults.isEmpty else { return true }
        // A stray quote makes one row of many lines, which must not go missing unnamed.
        let faults = faults + (row.lines.map { [FieldError("file", .file(.takesUpLines($0)), row: row.number)] } ?? [])
        if skipsBadRows { skipped.add(row, with: faults) } else { refused.add(row, with: faults) }
        return false
    }

    /// For an ambiguity, which cannot be skipped.
    mutating func refuse(_ row: ImportRow, _ field: String, _ reason: ValidationError) {
        refused.add(row, with: [FieldError(field, reason)])
    }

    /// - Returns: Nil, as the row's outcome.
    mutating func conflict<Outcome>(_ row: ImportRow, _ field: String, _ reason: ValidationError) -> Outcome? {
        if conflicts.count < FieldError.mostNamed { conflicts.append(FieldError(field, reason, row: row.number)) }
        return nil
    }

    /// Skipping every row is a failure too.
    func throwIfAny(ofRows count: Int) throws(AppError) {
        if refused.count > 0 { throw .invalidInput(sorted) }
        if !conflicts.isEmpty { throw .engine(.importedRows(conflicts)) }
        if skipped.count > 0, skipped.count == count { throw .invalidInput(skipped.errors) }
    }

    private var sorted: [FieldError] { (refused.errors + conflicts).sorted { ($0.row ?? 0) < ($1.row ?? 0) } }
}
