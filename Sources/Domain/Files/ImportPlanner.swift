/// What to do with ids that come with no origin, and so may be another system's.
public enum BareIDs: String, CaseIterable, Sendable {
    case match, ignore
}

/// Decides what each row of a file means: an add, an edit, nothing, or a fault.
struct ImportPlanner {
    /// More faults than this help no one, and would cost memory.
    private static let faultLimit = 1_000
    let store: any ItemStore
    let origin: String
    let bareIDs: BareIDs?

    private var firstRows: [String: Int] = [:]
    private var faults: [FieldError] = []
    private var conflicts: [FieldError] = []
    private var sawBareID = false
    private var addedCents = 0

    init(store: any ItemStore, origin: String, bareIDs: BareIDs?) {
        self.store = store
        self.origin = origin
        self.bareIDs = bareIDs
    }

    /// The write that a row asks for, or nil if it changes nothing or is at fault.
    mutating func write(for row: ImportRow) throws(AppError) -> Write? {
        if Task.isCancelled { throw .cancelled }
        if faults.count >= Self.faultLimit { try finish() }
        faults += row.faults
        guard row.faults.isEmpty else { return nil }
        guard let id = row.id, row.origin != nil || bareIDs != .ignore else { return add(row) }
        if row.origin == nil, bareIDs == nil {
            if !sawBareID { faults.append(FieldError(.id, .idWithoutOrigin, row: row.number)) }
            sawBareID = true
            return nil
        }

        let source = row.origin ?? origin
        if let first = firstRows.updateValue(row.number, forKey: source == origin ? id : "\(source) \(id)") {
            faults.append(FieldError(.id, .repeatedID(firstRow: first), row: row.number))
            return nil
        }
        return source == origin ? try edit(ItemID(id), row) : add(row)
    }

    /// Throws everything that was wrong with the file.
    func finish() throws(AppError) {
        if !faults.isEmpty { throw .invalidInput((faults + conflicts).sorted { $0.row ?? 0 < $1.row ?? 0 }) }
        if !conflicts.isEmpty { throw .conflict(.importedRows(conflicts)) }
    }

    private mutating func add(_ row: ImportRow) -> Write? {
        guard let fields = validated(row, over: nil) else { return nil }
        defer { addedCents += fields.price.cents }
        // A spreadsheet's line of totals reads just like an item.
        if row.id == nil, addedCents > 0, fields.price.cents == addedCents,
            ["total", "totals", "subtotal", "grandtotal", "sum"].contains(fields.name.lowercased().filter(\.isLetter))
        {
            faults.append(FieldError(.name, .looksLikeTotal, row: row.number))
        }
        return .creating(fields)
    }

    private mutating func edit(_ id: ItemID, _ row: ImportRow) throws(AppError) -> Write? {
        guard let item = try store.confirmedItem(withID: try store.currentID(for: id)) else {
            return conflict(FieldError(.id, .itemGone, row: row.number))
        }
        guard try store.entries(for: item.id).isEmpty else {
            return conflict(FieldError(.id, .hasUnsentWrites, row: row.number))
        }
        guard let fields = validated(row, over: item.fields), fields != item.fields else { return nil }
        guard row.version == nil || row.version == String(item.version) else {
            return conflict(FieldError(Field("version"), .staleVersion, row: row.number))
        }
        return .edit(item, to: fields)
    }

    private mutating func conflict(_ error: FieldError) -> Write? {
        if conflicts.count < Self.faultLimit { conflicts.append(error) }
        return nil
    }

    private mutating func validated(_ row: ImportRow, over current: ItemFields?) -> ItemFields? {
        var form = Validation()
        // A spreadsheet rewrites the line breaks inside a cell, which is no edit.
        let input = row.input.filter { field, text in current?[field].lines != text.lines }
        let fields = form.item(input, over: current)
        faults += form.errors.map { FieldError($0.field, $0.reason, row: row.number) }
        return form.errors.isEmpty ? fields : nil
    }
}

extension String {
    fileprivate var lines: [Substring] {
        utf8.contains { $0 < 0x20 } ? split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) : [self[...]]
    }
}
