/// What is wrong with the rows of a file.
struct RowFaults {
    private let skipsBadRows: Bool
    private var refused = BadRows()
    private var conflicts: [FieldError] = []
    /// The invalid rows that are skipped.
    private(set) var skipped = BadRows()

    init(skipsBadRows: Bool) { self.skipsBadRows = skipsBadRows }

    /// Records the row's faults, if it has any. Returns true if the row is valid.
    mutating func accept(_ row: ImportRow, with faults: [FieldError]) -> Bool {
        guard !faults.isEmpty else { return true }
        // A stray quote joins many lines into one row. Report the line numbers, so that no line is lost silently.
        let faults = faults + (row.lines.map { [FieldError("file", .file(.takesUpLines($0)), row: row.number)] } ?? [])
        if skipsBadRows { skipped.add(row, with: faults) } else { refused.add(row, with: faults) }
        return false
    }

    /// Rejects an ambiguous row. This fails the import even if `skipsBadRows` is set.
    mutating func refuse(_ row: ImportRow, _ field: String, _ reason: ValidationError) {
        refused.add(row, with: [FieldError(field, reason)])
    }

    /// Records a conflict. Always returns nil, so that the caller can return the result as the row's outcome.
    mutating func conflict<Outcome>(_ row: ImportRow, _ field: String, _ reason: ValidationError) -> Outcome? {
        if conflicts.count < FieldError.mostNamed { conflicts.append(FieldError(field, reason, row: row.number)) }
        return nil
    }

    /// Throws if any row was rejected or is in conflict, or if every row was skipped.
    func throwIfAny(ofRows count: Int) throws(AppError) {
        if refused.count > 0 { throw .invalidInput(sorted) }
        if !conflicts.isEmpty { throw .engine(.importedRows(conflicts)) }
        if skipped.count > 0, skipped.count == count { throw .invalidInput(skipped.errors) }
    }

    private var sorted: [FieldError] { (refused.errors + conflicts).sorted { ($0.row ?? 0) < ($1.row ?? 0) } }
}
