/// A format that records can be written in and read from.
public enum FileFormat: String, CaseIterable, Sendable {
    case csv, tsv, json, jsonl
    /// CSV with a byte-order mark. Without the mark, Excel reads UTF-8 as another encoding.
    case excel
}

/// What writing to a path would replace.
public enum ExistingFile: Sendable {
    case nothing, other
    /// A whole export of the same collection, server and account.
    case earlierExport
}

/// One row of an imported file, as text.
public struct ImportRow: Equatable, Sendable {
    /// The row's number, as a spreadsheet or an editor would show it.
    public var number: Int
    /// The id of the record that the row was exported from, if the row has an id.
    public var id: String?
    /// The exported record's version, or its checksum if the server has no versions.
    public var version: String?
    /// Identifies the server and account that the row was exported from. If nil, the row's id may come from any system.
    public var origin: String?
    /// When the exported record was created. This distinguishes it from a later record with the same id.
    public var createdAt: String?
    /// When the exported record had last changed, at the time of the export.
    public var updatedAt: String?
    /// Set for a row of a table that takes up several lines of the file.
    public var lines: ClosedRange<Int>?
    /// The cells that belong to fields, by field name.
    public var input: RecordInput = [:]
    /// Errors in the row's structure, which were found while the file was parsed.
    public var errors: [FieldError] = []

    /// An empty row, for a file's reader to fill in.
    public init(number: Int) { self.number = number }
}

/// The columns that a file turned out to have.
public struct ImportColumns: Sendable {
    /// The names of the columns that were recognised.
    public let known: Set<String>
    /// The headings that match no known column.
    public let ignored: [String]

    /// An `ImportFile` creates this value after it has read all its rows.
    public init(known: Set<String>, ignored: [String]) {
        self.known = known
        self.ignored = ignored
    }
}

/// A file that has been read, and whose rows can be iterated any number of times.
public protocol ImportFile: Sendable {
    var digest: String { get }
    /// - Returns: The columns that were found.
    /// - Throws: `invalidInput` if the file as a whole cannot be read, or whatever `body` throws.
    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns
    /// - Returns: The file's headings, each with a value from one of the first rows. Works even if no heading is known.
    /// - Throws: `invalidInput` if the file as a whole cannot be read.
    func samples() throws(AppError) -> [(heading: String, value: String)]
}

/// Reads and writes records in the user's files. A nil path means standard input or output.
public protocol RecordFiles: Sendable {
    /// - Returns: The format that the file extension implies, or else CSV.
    /// - Throws: `invalidInput` for a spreadsheet program's native format.
    func format(of path: String?) throws(AppError) -> FileFormat
    /// - Returns: The file. Its rows have not been checked.
    /// - Throws: `notFound`, `storage`, or `invalidInput` for a file that is too large or is not text.
    func read(_ path: String?, as schema: Schema, format: FileFormat, options: ImportOptions) throws(AppError)
        -> any ImportFile
    /// - Returns: Whether `path` holds nothing, an earlier export of this collection, or another file.
    func existingFile(at path: String, for schema: Schema) -> ExistingFile
    /// Calls `fill` with a function that writes one record. The file is replaced only if `fill` does not throw.
    /// - Parameter columns: The columns to write, or nil for all.
    /// - Throws: `invalidInput` for an unknown column, `storage`, or whatever `fill` throws.
    func write(
        _ schema: Schema, to path: String?, format: FileFormat, columns: [String]?,
        fill: ((AnyRecord) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError)
}

extension String {
    /// Whether both headings have the same letters and digits, ignoring case. For example, `Price (€)` matches `price`.
    public func isHeading(_ other: String) -> Bool {
        func letters(_ text: String) -> String { text.lowercased().filter { $0.isLetter || $0.isNumber } }
        return self == other || letters(self) == letters(other) && !letters(self).isEmpty
    }

    /// Whether this heading is the one that the user asked for. Any symbols in `wanted` must match, because `Price ($)`
    /// is not `Price (€)`. If one of the file's `headings` is exactly `wanted`, only that heading matches.
    public func isHeading(_ wanted: String, among headings: some Sequence<String>) -> Bool {
        guard trimmed != wanted.trimmed else { return true }
        func symbols(_ text: String) -> String {
            text.filter { !$0.isLetter && !$0.isNumber && !$0.isWhitespace && !"_-()[]".contains($0) }
        }
        return isHeading(wanted) && (symbols(wanted).isEmpty || symbols(wanted) == symbols(self))
            && !headings.contains { $0.trimmed == wanted.trimmed }
    }
}

extension ImportRow {
    /// The identity of the record that the row was exported from, with the times that the file gives.
    func identity(_ id: String) -> RecordIdentity {
        var identity = RecordIdentity(id, createdAt: Self.time(createdAt))
        identity.existedAt = lastChange
        return identity
    }

    var lastChange: Timestamp? { Self.time(updatedAt) }

    /// Parses an exported time. A time that a spreadsheet has rewritten no longer ends in Z, and is ignored as
    /// unreliable.
    private static func time(_ text: String?) -> Timestamp? {
        text.flatMap { $0.hasSuffix("Z") ? Timestamp(rfc3339: $0) : nil }
    }

    /// Whether the record is unchanged since the row was exported. Always true for a row with no version and no origin.
    func isBased(on record: AnyRecord) -> Bool {
        guard let version else { return origin == nil || lastChange == record.updatedAt }
        guard version == String(record.version) else { return version == String(record.checksum) }
        // A server that was restored from a backup can reuse a version number, so compare the update time too.
        return lastChange ?? record.updatedAt == record.updatedAt
    }
}
