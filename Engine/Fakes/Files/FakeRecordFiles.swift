public import EngineDomain
public import StrataDomain
import Synchronization

/// Every path is one file in memory, with prepared rows.
public final class FakeRecordFiles: RecordFiles, ImportFile {
    /// The same whatever the rows are.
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
    /// The one that it was made with, for any path.
    public func existingFile(at path: String, for schema: Schema) -> ExistingFile { existing }
    /// Returns itself. The format and the options are passed over.
    public func read(_ path: String?, as schema: Schema, format: FileFormat, options: ImportOptions) -> any ImportFile {
        self
    }

    /// Keeps the records whole in `written`, unless `fill` throws.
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

    /// The first row has the number 2, as below a header.
    public func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns {
        for (index, input) in rows.enumerated() {
            var row = ImportRow(number: index + 2)
            row.input = input
            try body(row)
        }
        return ImportColumns(known: Set(rows.flatMap(\.keys)), ignored: [])
    }
}
