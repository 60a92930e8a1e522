/// What to do with ids that come with no origin, and so may be another system's.
public enum BareIDs: String, CaseIterable, Sendable {
    case match, ignore
}

/// What to do with a new row whose name an item has already.
public enum NameMatch: String, CaseIterable, Sendable {
    /// The row updates that item.
    case name
    /// The row is added beside it.
    case never = "none"
}

/// How a file is to be read.
public struct ImportOptions: Sendable {
    public var format: FileFormat?
    public var encoding: String?
    public var bareIDs: BareIDs?
    public var match: NameMatch?

    public init(format: FileFormat? = nil, encoding: String? = nil, bareIDs: BareIDs? = nil, match: NameMatch? = nil) {
        self.format = format
        self.encoding = encoding
        self.bareIDs = bareIDs
        self.match = match
    }
}

/// Decides what each row of a file means: an add, an edit, nothing, or a fault.
struct ImportPlanner {
    /// More faults than this help no one, and would cost memory.
    private static let faultLimit = 1_000
    private let file: any ImportFile
    private let store: any ItemStore
    private let origin: String
    private let options: ImportOptions

    /// The names that rows would add a second time, while the user has not said what to do about that.
    private(set) var existingNames: Set<String> = []
    private var firstRows: [String: Int] = [:]
    private var firstRowsByName: [String: Int] = [:]
    private var faults: [FieldError] = []
    private var conflicts: [FieldError] = []
    private var sawBareID = false
    private var addedCents = 0

    // Each of these costs a pass over the copy or the file, which is made when it is first needed.
    private var idsByName: [String: Set<ItemID>]?
    private var survey: (columns: ImportColumns, decimalMarks: Set<Character>)?
    private var hasEveryItem = false

    init(file: any ImportFile, store: any ItemStore, origin: String, options: ImportOptions) {
        self.file = file
        self.store = store
        self.origin = origin
        self.options = options
    }

    /// The write that a row asks for, or nil if it changes nothing or is at fault.
    mutating func write(for row: ImportRow) throws(AppError) -> Write? {
        if Task.isCancelled { throw .cancelled }
        if faults.count >= Self.faultLimit { try finish() }
        faults += row.faults
        guard row.faults.isEmpty else { return nil }
        guard let id = row.id, row.origin != nil || options.bareIDs != .ignore else { return try addOrMatch(row) }
        if row.origin == nil, options.bareIDs == nil {
            if !sawBareID { faults.append(FieldError(.id, .idWithoutOrigin, row: row.number)) }
            sawBareID = true
            return nil
        }

        let source = row.origin ?? origin
        if let first = firstRows.updateValue(row.number, forKey: source == origin ? id : "\(source) \(id)") {
            faults.append(FieldError(.id, .repeatedID(firstRow: first), row: row.number))
            return nil
        }
        return source == origin ? try edit(ItemID(id), row) : try addOrMatch(row)
    }

    /// Throws everything that was wrong with the file.
    func finish() throws(AppError) {
        if !faults.isEmpty { throw .invalidInput((faults + conflicts).sorted { $0.row ?? 0 < $1.row ?? 0 }) }
        if !conflicts.isEmpty { throw .conflict(.importedRows(conflicts)) }
    }

    private mutating func addOrMatch(_ row: ImportRow) throws(AppError) -> Write? {
        guard options.match != .never, let name = row.input[.name]?.comparable, !name.isEmpty else {
            return try add(row)
        }
        let ids = try items(named: name)
        guard options.match == .name else {
            if !ids.isEmpty { existingNames.insert(name) }
            // A row that could only be an update is not at fault for what an add would lack.
            return try ids.isEmpty || row.input[.price] != nil ? add(row) : nil
        }
        try requireEveryItem()
        if let first = firstRowsByName.updateValue(row.number, forKey: name) {
            faults.append(FieldError(.name, .repeatedName(firstRow: first), row: row.number))
            return nil
        }
        guard let id = ids.first else { return try add(row) }
        guard ids.count == 1 else {
            faults.append(FieldError(.name, .sharedName(byItems: ids.count), row: row.number))
            return nil
        }
        // The name only finds the item, and the row's version is another catalogue's.
        var update = ImportRow(number: row.number)
        update.input = row.input.filter { $0.key != .name }
        return try edit(id, update)
    }

    private mutating func add(_ row: ImportRow) throws(AppError) -> Write? {
        for field in [ItemField.name, .price] where row.input[field] == nil {
            guard try !surveyed().columns.known.contains(field.rawValue) else { continue }
            throw .invalid(field.field, .missingColumn)
        }
        guard let fields = try validated(row, over: nil) else { return nil }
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
        try requireEveryItem()
        let id = try store.currentID(for: id)
        // While the rows are being queued, this also sees an earlier row of the same file.
        guard try store.entries(for: id).isEmpty else {
            return conflict(FieldError(.id, .hasUnsentWrites, row: row.number))
        }
        guard let item = try store.confirmedItem(withID: id) else {
            return conflict(FieldError(.id, .itemGone, row: row.number))
        }
        guard let fields = try validated(row, over: item.fields), fields != item.fields else { return nil }
        guard row.isBased(on: item) else {
            return conflict(FieldError(Field("version"), .staleVersion, row: row.number))
        }
        return .edit(item, to: fields)
    }

    private mutating func conflict(_ error: FieldError) -> Write? {
        if conflicts.count < Self.faultLimit { conflicts.append(error) }
        return nil
    }

    private mutating func validated(_ row: ImportRow, over current: ItemFields?) throws(AppError) -> ItemFields? {
        var form = Validation()
        // A spreadsheet rewrites the line breaks inside a cell, which is no edit.
        let input = row.input.filter { field, text in current?[field].lines != text.lines }
        let fields = form.item(input, over: current)
        for case .ambiguousPrice(let text) in form.errors.map(\.reason) {
            // The other prices may show which mark is the decimal one. The other mark then sets off thousands.
            let marks = try surveyed().decimalMarks
            guard marks.count == 1, !text.contains(where: marks.contains) else { break }
            var settled = row
            settled.input[.price] = text.filter(\.isNumber)
            return try validated(settled, over: current)
        }
        faults += form.errors.map { FieldError($0.field, $0.reason, row: row.number) }
        return form.errors.isEmpty ? fields : nil
    }

    private mutating func requireEveryItem() throws(AppError) {
        if !hasEveryItem { try store.requireEveryItem() }
        hasEveryItem = true
    }

    /// Items that wait in the outbox count too.
    private mutating func items(named name: String) throws(AppError) -> Set<ItemID> {
        if idsByName == nil {
            var all: [String: Set<ItemID>] = [:]
            try store.forEachConfirmedItem { all[$0.fields.name.comparable, default: []].insert($0.id) }
            for write in try store.entries(from: 0, limit: .max).map(\.write) {
                if let name = write.mine?.name { all[name.comparable, default: []].insert(write.itemID) }
            }
            idsByName = all
        }
        return idsByName?[name] ?? []
    }

    private mutating func surveyed() throws(AppError) -> (columns: ImportColumns, decimalMarks: Set<Character>) {
        if let survey { return survey }
        var marks: Set<Character> = []
        let columns = try file.forEachRow { row in
            if let mark = row.input[.price].flatMap(Price.decimalMark(shownBy:)) { marks.insert(mark) }
        }
        survey = (columns, marks)
        return (columns, marks)
    }
}

extension ImportRow {
    /// A restored server uses a version number again, but not the time that went with it.
    fileprivate func isBased(on item: Item) -> Bool {
        guard let version else { return true }
        guard version == String(item.version) else { return version == String(item.checksum) }
        // A time that a spreadsheet has rewritten no longer ends in Z, and proves nothing.
        guard let updatedAt, updatedAt.hasSuffix("Z"), let time = Timestamp(rfc3339: updatedAt) else { return true }
        return time == item.updatedAt
    }
}

extension String {
    fileprivate var lines: [Substring] {
        utf8.contains { $0 < 0x20 } ? split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) : [self[...]]
    }

    /// Without case, and with any run of spaces as one. The way through capitals makes ß equal to ss.
    fileprivate var comparable: String {
        split(whereSeparator: \.isWhitespace).joined(separator: " ").uppercased().lowercased()
    }
}
