import Domain

/// What is wrong with the rows of a file.
struct RowFaults {
    private let skipsBadRows: Bool
    private var errors: [FieldError] = []
    private var conflicts: [FieldError] = []
    /// How many invalid rows are passed over, and the first of their faults.
    private(set) var skipped = 0
    private(set) var skippedFaults: [FieldError] = []

    init(skipsBadRows: Bool) { self.skipsBadRows = skipsBadRows }

    /// Notes what makes a row invalid, and returns whether that is nothing.
    mutating func accept(_ row: ImportRow, with faults: [FieldError]) -> Bool {
        guard !faults.isEmpty else { return true }
        // A stray quote makes one row of many lines, which must not go missing unnamed.
        let faults = faults + (row.lines.map { [FieldError("file", .file(.takesUpLines($0)), row: row.number)] } ?? [])
        if skipsBadRows {
            skipped += 1
            if skippedFaults.count < FieldError.mostNamed { skippedFaults += faults }
        } else {
            errors += faults
        }
        return false
    }

    /// For an ambiguity, which cannot be skipped.
    mutating func refuse(_ row: ImportRow, _ field: String, _ reason: ValidationError) {
        errors.append(FieldError(field, reason, row: row.number))
    }

    /// - Returns: Nil, as the row's outcome.
    mutating func conflict<Outcome>(_ row: ImportRow, _ field: String, _ reason: ValidationError) -> Outcome? {
        if conflicts.count < FieldError.mostNamed { conflicts.append(FieldError(field, reason, row: row.number)) }
        return nil
    }

    func throwIfFull() throws(AppError) {
        guard errors.count >= FieldError.mostNamed else { return }
        throw .invalidInput(sorted + [FieldError("file", .file(.tooManyFaults(maximum: FieldError.mostNamed)))])
    }

    /// Skipping every row is a failure too.
    func throwIfAny(ofRows count: Int) throws(AppError) {
        if !errors.isEmpty { throw .invalidInput(sorted) }
        if !conflicts.isEmpty { throw .conflict(.importedRows(conflicts)) }
        if skipped > 0, skipped == count { throw .invalidInput(skippedFaults) }
    }

    private var sorted: [FieldError] { (errors + conflicts).sorted { ($0.row ?? 0) < ($1.row ?? 0) } }
}
