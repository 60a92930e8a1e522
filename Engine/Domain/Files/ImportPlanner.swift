/// Decides what each row of a file means: an add, an edit, nothing, or an error.
struct ImportPlanner {
    /// A row's write, and the record that the row corresponds to from now on. The write is nil if nothing changes.
    private typealias Outcome = (write: Write?, record: RecordIdentity)

    private static let wordsForTotal = ["total", "totals", "subtotal", "grandtotal", "sum"]

    private let engine: SyncEngine
    private let collection: LocalCollection
    private let file: any ImportFile
    private let options: ImportOptions
    /// True if an earlier, interrupted import has queued the file's rows. Rows that would add or match a record are
    /// then skipped, and only rows with this server's ids are checked, to restore what has been lost since.
    private let isResuming: Bool
    private let isReferredTo: Bool
    private let unreadableIDs: Set<String?>
    private var reader: RowReader
    var schema: Schema { collection.schema }

    /// The names that rows would add although a record already has them. Collected only while the user has chosen no
    /// `Match`.
    private(set) var existingNames: Set<String> = []
    private(set) var firstExistingName: String?
    /// Pairs each deleted record, or record from another server, with the record that replaces it on this server.
    private(set) var successors: [(old: RecordIdentity, new: RecordIdentity)] = []
    private(set) var restored = 0
    private(set) var faults: RowFaults

    /// The number of the first row with each id or matched value, by field name and then by value. Used to detect
    /// duplicates.
    private var firstRows: [String: [String: Int]] = [:]
    private var sawBareID = false
    private var addedCents = 0
    /// The ids of the records that this pass has added.
    private var added: Set<String> = []
    // Each of these needs a pass over the stored copy, so it is built on first use.
    private var index: FieldIndex?
    private var unclaimed: UnclaimedRecords?

    init(_ plan: ImportPlan, engine: SyncEngine, origin: String) throws {
        self.engine = engine
        collection = try engine.collection(plan.options.collection)
        file = plan.file
        options = plan.options
        isResuming = plan.history == .interrupted
        isReferredTo = !engine.store.referrers(to: collection).isEmpty
        unreadableIDs = Set(try collection.copy.unreadableRows().map(\.id))
        reader = RowReader(plan, schema: collection.schema, engine: engine, origin: origin)
        faults = RowFaults(skipsBadRows: options.skipsBadRows)
    }

    /// Calls `body` with each row's write, which is nil if the row is invalid or changes nothing. After the last row,
    /// throws one error that lists the faults of all rows.
    mutating func forEachWrite(_ body: (Write?) throws -> Void) throws -> ImportColumns {
        let (file, engine) = (file, engine)
        var rows = 0
        let columns = try file.forEachRow { row throws(AppError) in
            try engine.mapping {
                if row.origin != nil, row.input.isEmpty, row.errors.isEmpty {
                    throw AppError.invalid("file", .file(.otherCollection))
                }
                try Jobs(engine).reportChecked(row.number, of: nil)
                var row = row
                if !options.fixed.isEmpty { row.input.merge(options.fixed) { $1 } }
                var write = try outcome(of: row)?.write
                write?.notes.row = row.number
                rows += 1
                try body(write)
            }
        }
        try faults.throwIfAny(ofRows: rows)
        return columns
    }

    /// Returns nil for a row that is invalid or skipped.
    private mutating func outcome(of row: ImportRow) throws -> Outcome? {
        guard faults.accept(row, with: row.errors) else { return nil }
        guard let id = row.id, row.origin != nil || options.bareIDs != .ignore else {
            return isResuming ? nil : try addOrMatch(row)
        }
        if row.origin == nil, options.bareIDs == nil {
            if !sawBareID { faults.refuse(row, "id", .file(.idWithoutOrigin)) }
            sawBareID = true
            return nil
        }
        let old = row.identity(reader.rememberedID(id, in: row))
        guard isFirst(row, with: old.id, in: "id") else { return nil }
        guard reader.isForeign(row) else { return try editOrRestore(old, row) }
        guard !isResuming else { return nil }
        let twin = options.overwrites ? try twin(of: row) : nil
        guard let outcome = twin == nil ? try addOrMatch(row) : twin else { return nil }
        if isReferredTo { noteSuccessor(outcome.record, of: old) }
        return outcome
    }

    private mutating func editOrRestore(_ exported: RecordIdentity, _ row: ImportRow) throws -> Outcome? {
        let identity = options.overwrites ? try collection.latest(exported) : try engine.outbox.current(exported)
        if unreadableIDs.contains(identity.id) || unreadableIDs.contains(nil) {
            try collection.copy.requireRecords { $0 == identity.id }
        }
        if try !hasUnsentWrites(identity), try collection.confirmedRecord(identity) == nil {
            guard options.overwrites else { return faults.conflict(row, "id", .file(.recordGone)) }
            // An earlier row has restored this record under another of its ids, and that write is still to be sent.
            guard reader.newIDs[identity.id] == nil else { return faults.conflict(row, "id", .file(.hasUnsentWrites)) }
            guard let outcome = try restore(row) else { return nil }
            noteSuccessor(outcome.record, of: identity)
            return outcome
        }
        return try edit(identity, row, checksVersion: !options.overwrites)
    }

    /// Finds a record that has the row's values and that no other row corresponds to. Such a record exists, for
    /// example, if another machine has already restored the file.
    private mutating func twin(of row: ImportRow) throws -> Outcome? {
        if unclaimed == nil { unclaimed = try unclaimedRecords() }
        let read = try reader.values(of: row, over: nil)
        guard read.errors.isEmpty else { return nil }
        return unclaimed?.claimTwin(with: read.values, createdSince: row.lastChange).map { (nil, $0) }
    }

    private mutating func restore(_ row: ImportRow) throws -> Outcome? {
        if let twin = try twin(of: row) { return twin }
        guard let outcome = try addOrMatch(row, isRestoring: true) else { return nil }
        unclaimed?.claim(outcome.record.id)
        if outcome.write?.isCreate == true { restored += 1 }
        return outcome
    }

    private func unclaimedRecords() throws -> UnclaimedRecords {
        try collection.copy.requireEveryRecord()
        var claimed = added
        _ = try file.forEachRow { row throws(AppError) in
            try engine.mapping {
                guard let id = row.id, !reader.isForeign(row),
                    let record = try collection.visibleRecord(collection.latest(row.identity(id)))
                else { return }
                claimed.insert(record.id)
            }
        }
        return try UnclaimedRecords(in: collection, claimed: claimed)
    }

    /// Adds the row, or edits the record that it matches. Unless the user chose a field to match, only a field called
    /// `name` is checked for duplicates. Other fields may repeat: two orders of one customer are not a mistake.
    private mutating func addOrMatch(_ row: ImportRow, isRestoring: Bool = false) throws -> Outcome? {
        let chosen: String? = if case .field(let name) = options.match { name } else { nil }
        guard options.match != .never, let field = schema.field(chosen ?? "name") else { return try add(row) }
        if chosen != nil {
            try reader.requireColumn(for: field, of: row)
        } else if index?.isEmpty == true {
            return try add(row)
        }
        guard let text = try reader.displayText(field, of: row), !text.trimmed.isEmpty else { return try add(row) }
        if index == nil {
            try collection.copy.requireEveryRecord()
            index = try FieldIndex(of: collection) { [added] in added.contains($0.id) ? nil : $0.fields.text(of: field)
            }
        }
        let alike = index?[text] ?? []
        let ids = isRestoring ? alike.filter { unclaimed?.isCreated($0, since: row.lastChange) == true } : alike
        guard chosen != nil else {
            if ids.isEmpty { return try add(row) }
            existingNames.insert(text.nameKey)
            firstExistingName = firstExistingName ?? text.trimmed
            // Required fields are checked only on rows that add a record. The user may still choose to match this row
            // instead, so a missing field is not an error yet.
            return missingFields(of: row).isEmpty ? try add(row) : nil
        }
        guard isRestoring || isFirst(row, with: text.nameKey, in: field.name) else { return nil }
        guard let id = ids.first else { return try add(row) }
        guard ids.count == 1 else {
            faults.refuse(row, field.name, .sharedValue(byRecords: ids.count))
            return nil
        }
        // The matched value only identifies the record, so do not write it. Do not check the row's version either,
        // because that version belongs to another record.
        var update = row
        update.input[field.name] = nil
        return try edit(RecordIdentity(id), update, checksVersion: false)
    }

    private mutating func add(_ row: ImportRow) throws -> Outcome? {
        for field in missingFields(of: row) { try reader.requireColumn(for: field, of: row) }
        guard let values = try values(of: row, over: nil) else { return nil }
        let write = Write.creating(values)
        // A spreadsheet's total row looks like a record. Detect it by its title, and by a price that is the sum of the
        // earlier rows.
        if let price = schema.fields.first(where: { $0.kind == .price }), let cents = values[price].number {
            if row.id == nil, addedCents > 0, cents == addedCents,
                Self.wordsForTotal.contains(write.base.title.lowercased().filter(\.isLetter))
            {
                let fault = FieldError(schema.titleField?.name ?? price.name, .file(.looksLikeTotal), row: row.number)
                guard faults.accept(row, with: [fault]) else { return nil }
            }
            addedCents += cents
        }
        if options.overwrites { added.insert(write.base.id) }
        return (write, write.base.identity)
    }

    private mutating func edit(_ identity: RecordIdentity, _ row: ImportRow, checksVersion: Bool) throws
        -> Outcome?
    {
        // While the rows are being queued, this check also finds the write of an earlier row of the same file.
        guard try !hasUnsentWrites(identity) else {
            guard options.overwrites, let shown = try collection.visibleRecord(identity),
                try reader.values(of: row, over: shown.fields) == (shown.fields, [])
            else { return faults.conflict(row, "id", .file(.hasUnsentWrites)) }
            return (nil, shown.identity)
        }
        guard let record = try collection.confirmedRecord(identity) else {
            return faults.conflict(row, "id", .file(.recordGone))
        }
        guard let values = try values(of: row, over: record.fields) else { return nil }
        guard values != record.fields else { return (nil, record.identity) }
        guard !checksVersion || row.isBased(on: record) else {
            return faults.conflict(row, "version", row.version == nil ? .file(.noVersion) : .file(.staleVersion))
        }
        return (.edit(record, to: values), record.identity)
    }

    private mutating func values(of row: ImportRow, over current: FieldValues?) throws -> FieldValues? {
        let read = try reader.values(of: row, over: current)
        return faults.accept(row, with: read.errors) ? read.values : nil
    }

    private mutating func noteSuccessor(_ new: RecordIdentity, of old: RecordIdentity) {
        successors.append((old, new))
        reader.newIDs[old.id] = new.id
    }

    private mutating func isFirst(_ row: ImportRow, with value: String, in field: String) -> Bool {
        guard let first = firstRows[field, default: [:]].updateValue(row.number, forKey: value) else { return true }
        faults.refuse(row, field, .file(.repeated(firstRow: first)))
        return false
    }

    private func hasUnsentWrites(_ identity: RecordIdentity) throws -> Bool {
        try engine.outbox.entries(for: identity.id, in: schema.name, limit: 1).contains {
            identity.matches($0.write.base)
        }
    }

    private func missingFields(of row: ImportRow) -> [FieldInfo] {
        schema.fields.filter { $0.isRequired && row.input[$0.name] == nil }
    }
}
