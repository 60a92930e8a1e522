/// Converts a row's cells to a record's values. Uses the import options and the other rows to interpret ambiguous
/// cells.
struct RowReader {
    private let engine: SyncEngine
    private let schema: Schema
    private let file: any ImportFile
    private let options: ImportOptions
    private let origin: String
    // Each of these needs a pass over a stored copy or the file, so it is built on first use.
    private var resolvers: [CollectionName: ReferenceResolver] = [:]
    private var survey: FileSurvey?

    /// The new id of the record for each earlier row of this file, by the record's old id.
    var newIDs: [String: String] = [:]

    init(_ plan: ImportPlan, schema: Schema, engine: SyncEngine, origin: String) {
        self.engine = engine
        self.schema = schema
        self.origin = origin
        file = plan.file
        options = plan.options
    }

    func isForeign(_ row: ImportRow) -> Bool { row.origin != nil && row.origin != origin }

    /// The key under which an id from this row is remembered. An id from another server gets its origin as a prefix,
    /// because both servers may use the same ids.
    func rememberedID(_ id: String, in row: ImportRow) -> String { isForeign(row) ? "\(row.origin ?? "") \(id)" : id }

    mutating func values(of row: ImportRow, over current: FieldValues?) throws -> (
        values: FieldValues, errors: [FieldError]
    ) {
        var input = row.input
        var errors: [FieldError] = []
        for field in schema.fields {
            guard let text = input[field.name] else { continue }
            // A spreadsheet rewrites the line breaks inside a cell. That does not count as an edit.
            let isSame = current.map { text.lines == $0.text(of: field).lines } == true
            if field.isReadOnly || isSame && (field.target == nil || !isForeign(row)) {
                input[field.name] = nil
            } else if field.target != nil {
                switch try references(
                    text, in: field, of: options.fixed[field.name] == nil ? row : ImportRow(number: 0))
                {
                case .success(let ids): input[field.name] = ids
                case .failure(let reason): errors.append(FieldError(field.name, reason))
                }
            }
        }
        let isRestoring = options.overwrites && row.origin == origin
        var result = schema.apply(input, to: current, isRestoring: isRestoring)
        var causes: [String: ValidationError] = [:]
        for error in result.errors {
            guard let field = schema.field(error.field), let cell = input[field.name] else { continue }
            switch try mended(cell, in: field, after: error.reason) {
            case .failure(let cause): causes[field.name] = cause
            case .success(let text):
                input[field.name] = text
                result = schema.apply(input, to: current, isRestoring: isRestoring)
            }
        }
        errors = result.errors.map { FieldError($0.field, causes[$0.field] ?? $0.reason) } + errors
        return (result.values, errors.map { FieldError($0.field, $0.reason, row: row.number) })
    }

    /// Formats a cell as a record would show the value, so that 7.5 matches 7.50.
    mutating func displayText(_ field: FieldInfo, of row: ImportRow) throws -> String? {
        guard let text = row.input[field.name], field.kind != .text || field.isCustom, !text.trimmed.isEmpty else {
            return row.input[field.name]
        }
        if field.target != nil { return try? references(text, in: field, of: row).get() }
        do { return field.text(of: try field.value(of: text)) } catch {
            let clear = try? mended(text, in: field, after: error).get()
            return clear.flatMap { try? field.value(of: $0) }.map(field.text) ?? text
        }
    }

    /// - Throws: `invalidInput` if no row of the file has this field.
    mutating func requireColumn(for field: FieldInfo, of row: ImportRow) throws {
        guard row.input[field.name] == nil, try !surveyed().columns.known.contains(field.name) else { return }
        throw AppError.invalid(field.name, .file(.missingColumn))
    }

    /// Returns the cell with each reference replaced by an id.
    private mutating func references(_ cell: String, in field: FieldInfo, of row: ImportRow) throws
        -> ReferenceResolver.Resolution
    {
        guard let target = field.target else { return .success(cell) }
        var ids: [String] = []
        for text in field.parts(of: cell) {
            let found = try reference(text, to: target, in: row)
            guard case .success(let id) = found else { return found }
            ids.append(id)
        }
        return .success(field.text(joining: ids.sorted()))
    }

    /// Resolves one reference. If an import has recreated the referenced record, the exported id resolves to the new
    /// id.
    private mutating func reference(_ text: String, to target: CollectionName, in row: ImportRow) throws
        -> ReferenceResolver.Resolution
    {
        let others = try engine.collection(target.plural)
        var meant = RecordIdentity(rememberedID(text, in: row))
        // Require that the target existed at the time of the row, but only when overwriting or importing from another
        // server. Otherwise the user may have edited the row to refer to a newer record.
        if options.overwrites || isForeign(row) { meant.existedAt = row.lastChange }
        let latest = try others.latest(meant)
        if target == schema.name, let id = newIDs[latest.id] ?? newIDs[meant.id] { return .success(id) }
        if try others.visibleRecord(latest) != nil { return .success(latest.id) }
        guard !isForeign(row) else { return .failure(.file(.foreignReference)) }
        // The referenced record is gone. If a record has its id now, the server has reused the id for another record.
        guard try others.copy.confirmedRecord(withID: text) == nil else { return .failure(.input(.noSuchRecord(text))) }
        let engine = engine
        return try resolvers[target, default: ReferenceResolver(others, in: engine)].resolve(text)
    }

    /// Rewrites a cell that could not be parsed, using the other rows and the import options. Returns a failure with
    /// the reason if the cell cannot be repaired.
    private mutating func mended(_ text: String, in field: FieldInfo, after fault: ValidationError) throws
        -> Result<String, ValidationError>
    {
        if fault == .input(.notADate) || fault == .input(.notATime), let date = WrittenDate(text) {
            guard !date.hasShortYear else { return .failure(.file(.shortYear)) }
            if let typed = date.typedText(withTime: field.kind == .dateTime, order: nil) { return .success(typed) }
            let typed = date.typedText(
                withTime: field.kind == .dateTime, order: try surveyed().dateOrder(in: field.name))
            return typed.map(Result.success) ?? .failure(.file(.ambiguousDate))
        }
        if field.kind.isNumber, let number = ExponentNumber(text) {
            guard let plain = number.plain else { return .failure(.file(.shortenedNumber)) }
            return .success(field.kind == .price ? rounded(plain) ?? plain : plain)
        }
        return try clarifiedNumber(text, in: field, after: fault).map(Result.success) ?? .failure(fault)
    }

    private mutating func clarifiedNumber(_ text: String, in field: FieldInfo, after fault: ValidationError)
        throws -> String?
    {
        switch fault {
        case .ambiguousNumber:
            guard let clear = try surveyed().clarified(text, in: field.name) else { return nil }
            // A price rarely has three decimal places, so accept that reading only if the user asked for rounding.
            return field.kind == .price && clear.contains(".") ? rounded(clear) : clear
        case .tooManyDecimals: return rounded(text)
        default:
            guard case .ambiguousComma = fault.inputFault else { return nil }
            return try surveyed().clarified(text, in: field.name)
        }
    }

    /// Nil unless the options ask for prices to be rounded.
    private func rounded(_ price: String) -> String? {
        options.rounds ? (try? Price(typed: price, rounds: true))?.description : nil
    }

    private mutating func surveyed() throws -> FileSurvey {
        if let survey { return survey }
        let made = try FileSurvey(file, schema: schema)
        survey = made
        return made
    }
}

extension String {
    fileprivate var lines: [Substring] {
        utf8.contains { $0 < 0x20 } ? split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) : [self[...]]
    }
}
