/// What an export wrote.
public struct ExportReport: Equatable, Sendable {
    /// The exported collection. If the caller named none, this is the first collection.
    public let collection: CollectionName
    /// The requested format, or else the format that the file extension implies.
    public let format: FileFormat
    /// Whether the records are the server's latest, or come from a stored copy that was not synced.
    public let source: Source
    /// How many records the file has.
    public var count = 0
    /// How many writes are in the outbox. Their changes are not in the file.
    public let unsent: Int
    /// Whether the file has every record and every column.
    public let isWhole: Bool
    /// How many of the exported records have a picture, which the file does not contain. Zero if columns were chosen.
    public var pictures = 0
    /// The server's fields that this build does not know, and that the file therefore lacks. Empty if columns were
    /// chosen.
    public var otherFields: [String] = []
}

/// Which part of a collection to export, as a user typed it. By default, all of it.
public struct ExportSelection: Sendable {
    /// Conditions that a record must match, such as `price<20`.
    public var conditions: [String]
    /// The names of the columns to write. Nil for all.
    public var columns: [String]?

    /// With no arguments, it selects every record and every column.
    public init(conditions: [String] = [], columns: [String]? = nil) {
        self.conditions = conditions
        self.columns = columns
    }

    var isWhole: Bool { conditions.isEmpty && columns == nil }
}

/// Writes a collection to a file.
public protocol ExportUseCase: Sendable {
    /// - Returns: What an export to `path` would replace, so that a front end can ask first. For a partial export, an
    ///   earlier export counts as `other`.
    /// - Throws: `invalidInput` if there is no such collection.
    func existingFile(at path: String, for collection: String?, selection: ExportSelection) throws(AppError)
        -> ExistingFile

    /// A nil `collection` means the first collection, and a nil `path` means standard output. If `format` is nil, the
    /// file extension decides.
    /// - Returns: How many records were written, and where they came from.
    /// - Throws: `invalidInput`, `decoding` if any record cannot be read, `storage`, or an outage error. An existing
    ///   file is then unchanged.
    func export(_ collection: String?, to path: String?, format: FileFormat?, selection: ExportSelection)
        async throws(AppError) -> ExportReport
}

/// Exports from the freshly synced copy, because a server's numbered pages shift under a concurrent write.
public struct DefaultExportUseCase: ExportUseCase {
    private let engine: SyncEngine
    private let files: any RecordFiles

    /// Reads from the engine's stored copies, and writes through `files`.
    package init(engine: SyncEngine, files: any RecordFiles) {
        self.engine = engine
        self.files = files
    }

    /// Looks only at the file. No request is made.
    public func existingFile(at path: String, for collection: String?, selection: ExportSelection) throws(AppError)
        -> ExistingFile
    {
        let existing = files.existingFile(at: path, for: try engine.collection(collection).schema)
        return existing == .earlierExport && !selection.isWhole ? .other : existing
    }

    /// Writes the records that the server has confirmed, oldest first. Unsent writes are not applied.
    public func export(
        _ name: String?, to path: String?, format: FileFormat?, selection: ExportSelection = ExportSelection()
    ) async throws(AppError) -> ExportReport {
        try await engine.mappingAsync {
            let collection = try engine.collection(name)
            let format = if let format { format } else { try files.format(of: path) }
            var query = RecordQuery()
            query.filters = try collection.schema.filters(selection.conditions)
            let targets = engine.store.targets(of: collection).filter { target in
                query.filters.contains { $0.field.target == target.schema.name }
            }
            let source = try await Freshness(updating: collection, and: targets, in: engine).source
            let filters = try await ReferenceLookup(inCopiesOf: engine).resolved(query).filters
            try collection.copy.requireEveryRecord()
            var report = ExportReport(
                collection: collection.schema.name, format: format, source: source, unsent: try engine.outbox.count(),
                isWhole: selection.isWhole)
            if selection.columns == nil { report.otherFields = try collection.copy.state().otherFields }
            try files.write(collection.schema, to: path, format: format, columns: selection.columns) {
                write throws(AppError) in
                try engine.mapping {
                    try collection.copy.forEachConfirmedRecord(where: filters) { record in
                        if Task.isCancelled { throw AppError.cancelled }
                        try write(record)
                        report.count += 1
                        if record.imageURL != nil, selection.columns == nil { report.pictures += 1 }
                    }
                }
            }
            return report
        }
    }
}
