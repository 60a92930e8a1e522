/// Decides what each row of a file means: an add, an edit, nothing, or an error.
struct ImportPlanner {
    /// More errors than this help no one, and would cost memory.
    private static let errorLimit = 1_000
    private static let wordsForTotal = ["total", "totals", "subtotal", "grandtotal", "sum"]
    private let engine: SyncEngine
    private let collection: SyncedCollection
    private let file: any ImportFile
    private let options: ImportOptions
    private let origin: String
    var schema: Schema { collection.schema }

    /// The names that rows would add a second time, while the user has not said what to do about that.
    private(set) var existingNames: Set<String> = []
    private(set) var firstExistingName: String?
    /// The new id of each deleted record that a row brings back, by its last id.
    private(set) var newIDs: [String: String] = [:]
    private(set) var broughtBack: Set<String> = []
    /// The record that the last row was matched to.
    private var matchedID: String?
    private(set) var skipped = 0
    private(set) var skippedFaults: [FieldError] = []
    /// The first row with each id, and with each value that is matched.
    private var firstRows: [String: [String: Int]] = [:]
    private var errors: [FieldError] = []
    private var conflicts: [FieldError] = []
    private var sawBareID = false
    private var addedCents = 0

    // Each of these costs a pass over the copy or the file, which is made when it is first needed.
    private var index: FieldIndex?
    private var survey: FileSurvey?
    private var hasEveryRecord = false

    init(_ plan: ImportPlan, engine: SyncEngine, origin: String) throws(AppError) {
        self.engine = engine
        self.origin = origin
        collection = try engine.collection(plan.options.collection)
        file = plan.file
        options = plan.options
    }

    /// Calls `body` with each row's number and write, which is nil if the row changes nothing or is bad.
    /// Throws everything that was wrong with the file.
    mutating func forEachWrite(_ body: (Int, Write?) throws(AppError) -> Void) throws(AppError) -> ImportColumns {
        let file = file
        let columns = try file.forEachRow { row throws(AppError) in
            if row.origin != nil, row.input.isEmpty, row.errors.isEmpty { throw .invalid("file", .otherCollection) }
            try engine.noteChecked(row.number, of: nil)
            if errors.count >= Self.errorLimit { try throwErrors() }
            var row = row
            if !options.fixed.isEmpty { row.input.merge(options.fixed) { $1 } }
            try body(row.number, try write(for: row))
        }
        try throwErrors()
        return columns
    }

    private func throwErrors() throws(AppError) {
        if !errors.isEmpty { throw .invalidInput((errors + conflicts).sorted { ($0.row ?? 0) < ($1.row ?? 0) }) }
        if !conflicts.isEmpty { throw .conflict(.importedRows(conflicts)) }
    }

    private mutating func write(for row: ImportRow) throws(AppError) -> Write? {
        guard accepts(row.errors) else { return nil }
        guard let id = row.id, row.origin != nil || options.bareIDs != .ignore else { return try addOrMatch(row) }
        if row.origin == nil, options.bareIDs == nil {
            if !sawBareID { errors.append(FieldError("id", .idWithoutOrigin, row: row.number)) }
            sawBareID = true
            return nil
        }
        let isOurs = !isForeign(row)
        guard isFirst(row, with: isOurs ? id : "\(row.origin ?? "") \(id)", in: "id") else { return nil }
        return isOurs ? try edit(id, row) : try addOrMatch(row)
    }

    /// Notes what makes one row invalid, and returns whether that is nothing.
    private mutating func accepts(_ faults: [FieldError]) -> Bool {
        guard !faults.isEmpty else { return true }
        if options.skipsBadRows {
            skipped += 1
            if skippedFaults.count < Self.errorLimit { skippedFaults += faults }
        } else {
            errors += faults
        }
        return false
    }

    private func isForeign(_ row: ImportRow) -> Bool { row.origin != nil && row.origin != origin }

    private mutating func isFirst(_ row: ImportRow, with value: String, in field: String) -> Bool {
        guard let first = firstRows[field, default: [:]].updateValue(row.number, forKey: value) else { return true }
        errors.append(FieldError(field, .repeated(firstRow: first), row: row.number))
        return false
    }

    /// Unless the user names a field, only one that is called `name` is looked at. Two orders of one customer are no
    /// sign of a mistake.
    private mutating func addOrMatch(_ row: ImportRow) throws(AppError) -> Write? {
        let chosen: String? = if case .field(let name) = options.match { name } else { nil }
        guard options.match != .never, let field = schema.field(chosen ?? "name") else { return try add(row) }
        if chosen != nil {
            try requireColumn(for: field, of: row)
        } else if index?.isEmpty == true {
            return try add(row)
        }
        guard let text = try row.input[field.name].map({ text throws(AppError) in try spelled(text, of: field) }),
            case let key = FieldIndex.key(text), !key.isEmpty
        else { return try add(row) }
        try requireEveryRecord()
        if index == nil { index = try FieldIndex(field, in: collection) }
        let ids = index?[key] ?? []
        guard chosen != nil else {
            if ids.isEmpty { return try add(row) }
            existingNames.insert(key)
            firstExistingName = firstExistingName ?? text.trimmed
            // A row that could only be an update is not at fault for what an add would lack.
            return missingFields(of: row).isEmpty ? try add(row) : nil
        }
        guard isFirst(row, with: key, in: field.name) else { return nil }
        guard let id = ids.first else { return try add(row) }
        guard ids.count == 1 else {
            errors.append(FieldError(field.name, .sharedValue(byRecords: ids.count), row: row.number))
            return nil
        }
        // That value only finds the record, and the row's version is another server's.
        matchedID = id
        var update = row
        update.input[field.name] = nil
        update.version = nil
        return try edit(id, update)
    }

    /// A cell as a record would show it, so that 7.5 finds 7.50.
    private mutating func spelled(_ text: String, of field: FieldInfo) throws(AppError) -> String {
        guard field.kind != .text, !text.trimmed.isEmpty else { return text }
        do { return field.text(of: try field.value(of: text)) } catch {
            return try mended(text, in: field.name, after: error) ?? text
        }
    }

    /// A price that the file or the options make sense of, though it cannot be read by itself.
    private mutating func mended(_ text: String, in field: String, after fault: ValidationError) throws(AppError)
        -> String?
    {
        switch fault {
        case .ambiguousNumber:
            try surveyed().clarified(text, in: field).map { clear in
                options.rounds ? (try? Price(decimal: clear, rounds: true))?.description ?? clear : clear
            }
        case .tooManyDecimals where options.rounds: (try? Price(typed: text, rounds: true))?.description
        default: nil
        }
    }

    private mutating func requireColumn(for field: FieldInfo, of row: ImportRow) throws(AppError) {
        guard row.input[field.name] == nil, try !surveyed().columns.known.contains(field.name) else { return }
        throw .invalid(field.name, .missingColumn)
    }

    private func missingFields(of row: ImportRow) -> [FieldInfo] {
        schema.fields.filter { $0.isRequired && row.input[$0.name] == nil }
    }

    private mutating func add(_ row: ImportRow) throws(AppError) -> Write? {
        for field in missingFields(of: row) { try requireColumn(for: field, of: row) }
        guard let values = try validated(row, over: nil) else { return nil }
        let write = Write.creating(values)
        // A spreadsheet's line of totals reads just like a record.
        if let price = schema.fields.first(where: { $0.kind == .price }), let cents = values[price].number {
            if row.id == nil, addedCents > 0, cents == addedCents,
                Self.wordsForTotal.contains(write.base.title.lowercased().filter(\.isLetter))
            {
                let fault = FieldError(schema.titleField?.name ?? price.name, .looksLikeTotal, row: row.number)
                guard accepts([fault]) else { return nil }
            }
            addedCents += cents
        }
        return write
    }

    private mutating func edit(_ id: String, _ row: ImportRow) throws(AppError) -> Write? {
        try requireEveryRecord()
        let id = options.overwrites ? try collection.latestID(for: id) : try engine.outbox.currentID(for: id)
        // While the rows are being queued, this also sees an earlier row of the same file.
        guard try engine.outbox.entries(for: id, in: schema.name, limit: 1).isEmpty else {
            return conflict("id", .hasUnsentWrites, row)
        }
        guard let record = try collection.copy.confirmedRecord(withID: id) else {
            guard options.overwrites else { return conflict("id", .recordGone, row) }
            // A backup may hold a record both under its old id and under a later one.
            guard newIDs[id] == nil else { return conflict("id", .hasUnsentWrites, row) }
            // Another machine may have brought it back already, which only its name can show.
            matchedID = nil
            let write = try addOrMatch(row)
            newIDs[id] = matchedID ?? write?.base.id
            if let write, write.isCreate { broughtBack.insert(write.base.id) }
            return write
        }
        guard let values = try validated(row, over: record.fields), values != record.fields else { return nil }
        guard options.overwrites || row.isBased(on: record) else { return conflict("version", .staleVersion, row) }
        return .edit(record, to: values)
    }

    private mutating func conflict(_ field: String, _ reason: ValidationError, _ row: ImportRow) -> Write? {
        if conflicts.count < Self.errorLimit { conflicts.append(FieldError(field, reason, row: row.number)) }
        return nil
    }

    private mutating func validated(_ row: ImportRow, over current: FieldValues?) throws(AppError) -> FieldValues? {
        var input = row.input
        for field in schema.fields where !isForeign(row) {
            guard let target = field.target, let id = input[field.name]?.trimmed, !id.isEmpty else { continue }
            let latest = try engine.collection(target.plural).latestID(for: id)
            input[field.name] = target == schema.name ? newIDs[latest] ?? latest : latest
        }
        // A spreadsheet rewrites the line breaks inside a cell, which is no edit.
        for field in schema.fields where current != nil && input[field.name]?.lines == current?.text(of: field).lines {
            input[field.name] = nil
        }
        var result = schema.apply(input, to: current)
        for error in result.errors {
            guard let text = try mended(input[error.field] ?? "", in: error.field, after: error.reason) else {
                continue
            }
            input[error.field] = text
            result = schema.apply(input, to: current)
        }
        for (field, target, id) in result.values.references where input[field.name] != nil {
            if isForeign(row), options.fixed[field.name] == nil {
                result.errors.append(FieldError(field.name, .foreignReference))
            } else if try engine.collection(target.plural).copy.record(withID: engine.outbox.currentID(for: id)) == nil,
                !broughtBack.contains(id)
            {
                result.errors.append(FieldError(field.name, .unknownReference))
            }
        }
        return accepts(result.errors.map { FieldError($0.field, $0.reason, row: row.number) }) ? result.values : nil
    }

    private mutating func requireEveryRecord() throws(AppError) {
        if !hasEveryRecord { try collection.copy.requireEveryRecord() }
        hasEveryRecord = true
    }

    private mutating func surveyed() throws(AppError) -> FileSurvey {
        if let survey { return survey }
        let made = try FileSurvey(file, schema: schema)
        survey = made
        return made
    }
}

extension ImportRow {
    /// A restored server uses a version number again, but not the time that went with it.
    fileprivate func isBased(on record: AnyRecord) -> Bool {
        guard let version else { return true }
        guard version == String(record.version) else { return version == String(record.checksum) }
        // A time that a spreadsheet has rewritten no longer ends in Z, and proves nothing.
        guard let updatedAt, updatedAt.hasSuffix("Z"), let time = Timestamp(rfc3339: updatedAt) else { return true }
        return time == record.updatedAt
    }
}

extension String {
    fileprivate var lines: [Substring] {
        utf8.contains { $0 < 0x20 } ? split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) : [self[...]]
    }
}
