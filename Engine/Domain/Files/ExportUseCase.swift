/// What an export wrote.
public struct ExportReport: Equatable, Sendable {
    /// The collection that was written, which is the first if none was named.
    public let collection: CollectionName
    /// The one that was asked for, or else the one that the path's ending names.
    public let format: FileFormat
    /// Whether the records are the server's latest, or those of the stored copy as it stood.
    public let source: Source
    /// How many records the file has.
    public var count = 0
    /// Writes that are in the outbox, and so not in the file.
    public let unsent: Int
    /// Whether it has every record and every column.
    public let isWhole: Bool
    /// What no file holds: how many of its records have a picture, and the server's fields that this build does not know.
    public var pictures = 0
    /// The server's fields that this build does not know. Empty if columns were chosen.
    public var otherFields: [String] = []
}

/// Which part of a collection to export, as a user typed it. By default, all of it.
public struct ExportSelection: Sendable {
    /// Such as `price<20`.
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
    /// - Returns: What an export to `path` would replace, so that a front end can ask first. To an export of a part, any
    ///   file is `other`.
    /// - Throws: `invalidInput` if there is no such collection.
    func existingFile(at path: String, for collection: String?, selection: ExportSelection) throws(AppError)
        -> ExistingFile

    /// With nil, the collection is the first, the path is standard output, and the format follows the path.
    /// - Returns: How many records were written, and where they came from.
    /// - Throws: `invalidInput`, `decoding` if any record cannot be read, `storage`, or an outage. The old file is then
    ///   untouched.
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

    /// Writes the server's records, oldest first, without any unsent write on top.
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
