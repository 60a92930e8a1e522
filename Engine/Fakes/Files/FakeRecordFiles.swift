public import EngineDomain
public import StrataDomain
import Synchronization

/// A fake for imports and exports. Every path refers to the same in-memory file, which has prepared rows.
public final class FakeRecordFiles: RecordFiles, ImportFile {
    /// A constant, whatever the rows are.
    public let digest = "digest"
    private let rows: [RecordInput]
    private let existing: ExistingFile
    private let records = Mutex<[AnyRecord]?>(nil)

    /// An import reads `rows`, and an export finds `existing` at its path.
    public init(rows: [RecordInput] = [], existing: ExistingFile = .nothing) {
        self.rows = rows
        self.existing = existing
    }

    /// Nil until an export has been completed.
    public var written: [AnyRecord]? { records.withLock { $0 } }

    /// Always CSV.
    public func format(of path: String?) -> FileFormat { .csv }
    /// Returns the `existing` value that was passed to `init`, for any path.
    public func existingFile(at path: String, for schema: Schema) -> ExistingFile { existing }
    /// Returns `self`. The format and the options are ignored.
    public func read(_ path: String?, as schema: Schema, format: FileFormat, options: ImportOptions) -> any ImportFile {
        self
    }

    /// Stores the records, with all their fields, in `written`, unless `fill` throws.
    public func write(
        _ schema: Schema, to path: String?, format: FileFormat, columns: [String]?,
        fill: ((AnyRecord) throws(AppError) -> Void) throws(AppError) -> Void
    ) throws(AppError) {
        var all: [AnyRecord] = []
        try fill { all.append($0) }
        records.withLock { $0 = all }
    }

    /// The first row's values, sorted by heading.
    public func samples() -> [(heading: String, value: String)] { (rows.first ?? [:]).sorted(by: <).map { ($0, $1) } }

    /// Numbers the rows from 2, as if row 1 were a header.
    public func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns {
        for (index, input) in rows.enumerated() {
            var row = ImportRow(number: index + 2)
            row.input = input
            try body(row)
        }
        return ImportColumns(known: Set(rows.flatMap(\.keys)), ignored: [])
    }
}
