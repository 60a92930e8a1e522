/// A format that records can be written in and read from.
public enum FileFormat: String, CaseIterable, Sendable {
    case csv, tsv, json, jsonl
}

/// What writing to a path would replace.
public enum ExistingFile: Sendable {
    case nothing, earlierExport, other
}

/// One row of an imported file, as text.
public struct ImportRow: Equatable, Sendable {
    /// Its place, as a spreadsheet or an editor would number it.
    public var number: Int
    public var id: String?
    public var version: String?
    public var origin: String?
    public var updatedAt: String?
    public var input: RecordInput = [:]
    /// What was wrong with the row's shape.
    public var errors: [FieldError] = []

    public init(number: Int) { self.number = number }
}

/// The columns that a file turned out to have.
public struct ImportColumns: Sendable {
    public let known: Set<String>
    /// The headings that match no column.
    public let ignored: [String]

    public init(known: Set<String>, ignored: [String]) {
        self.known = known
        self.ignored = ignored
    }
}

/// A file that has been read, and can be gone through any number of times.
public protocol ImportFile: Sendable {
    var digest: String { get }
    /// - Returns: The columns that it met.
    /// - Throws: `invalidInput` if the file as a whole cannot be read, or whatever `body` throws.
    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns
}

/// Reads and writes records in the user's files. A nil path means standard input or output.
public protocol RecordFiles: Sendable {
    /// - Returns: The format that a path's ending names, or else CSV.
    /// - Throws: `invalidInput` for a spreadsheet's own format.
    func format(of path: String?) throws(AppError) -> FileFormat
    /// - Throws: `notFound`, `storage`, or `invalidInput` for a file that is too large or is not text.
    func read(_ path: String?, as schema: Schema, format: FileFormat, encoding: String?) throws(AppError)
        -> any ImportFile
    /// - Returns: What is there. Another collection's export is no earlier one.
    func existingFile(at path: String, for schema: Schema) -> ExistingFile
    /// Calls `fill` with a function that writes one record. The file is replaced only if `fill` returns.
    /// - Throws: `storage`, or whatever `fill` throws.
    func write(
        _ schema: Schema, to path: String?, format: FileFormat,
        fill: ((AnyRecord) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError)
}
