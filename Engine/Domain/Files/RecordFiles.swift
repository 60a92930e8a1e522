/// A format that records can be written in and read from.
public enum FileFormat: String, CaseIterable, Sendable {
    case csv, tsv, json, jsonl
    /// CSV with a byte-order mark, without which Excel takes UTF-8 for another encoding.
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
    /// Its place, as a spreadsheet or an editor would number it.
    public var number: Int
    /// The id of the record that it was exported from, if the row has one.
    public var id: String?
    /// That record's version or, where the server keeps none, its checksum.
    public var version: String?
    /// The mark of the server and account that it was exported from. Without one, its id may be anyone's.
    public var origin: String?
    /// When that record was created, which tells it from a later one with the same id.
    public var createdAt: String?
    /// When that record had last changed at the time of the export.
    public var updatedAt: String?
    /// Set for a row of a table that takes up several lines of the file.
    public var lines: ClosedRange<Int>?
    /// The cells that belong to fields, by field name.
    public var input: RecordInput = [:]
    /// What was wrong with the row's shape.
    public var errors: [FieldError] = []

    /// An empty row, for a file's reader to fill in.
    public init(number: Int) { self.number = number }
}

/// The columns that a file turned out to have.
public struct ImportColumns: Sendable {
    /// The names of the columns that were recognised.
    public let known: Set<String>
    /// The headings that match no column.
    public let ignored: [String]

    /// An `ImportFile` makes one when it has gone through its rows.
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
    /// - Returns: Its headings, each with a value from one of the first rows. It works even if no heading is known.
    /// - Throws: `invalidInput` if the file as a whole cannot be read.
    func samples() throws(AppError) -> [(heading: String, value: String)]
}

/// Reads and writes records in the user's files. A nil path means standard input or output.
public protocol RecordFiles: Sendable {
    /// - Returns: The format that a path's ending names, or else CSV.
    /// - Throws: `invalidInput` for a spreadsheet's own format.
    func format(of path: String?) throws(AppError) -> FileFormat
    /// - Returns: The file. Its rows have not been checked.
    /// - Throws: `notFound`, `storage`, or `invalidInput` for a file that is too large or is not text.
    func read(_ path: String?, as schema: Schema, format: FileFormat, options: ImportOptions) throws(AppError)
        -> any ImportFile
    /// - Returns: What is there.
    func existingFile(at path: String, for schema: Schema) -> ExistingFile
    /// Calls `fill` with a function that writes one record. The file is replaced only if `fill` returns.
    /// - Parameter columns: Nil for all.
    /// - Throws: `invalidInput` for a column that there is not, `storage`, or whatever `fill` throws.
    func write(
        _ schema: Schema, to path: String?, format: FileFormat, columns: [String]?,
        fill: ((AnyRecord) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError)
}

extension String {
    /// Whether this has the letters and digits of that heading, in any case. `Price (€)` is the heading of `price`.
    public func isHeading(_ other: String) -> Bool {
        func letters(_ text: String) -> String { text.lowercased().filter { $0.isLetter || $0.isNumber } }
        return self == other || letters(self) == letters(other) && !letters(self).isEmpty
    }

    /// Whether this is the heading that a user has named. Any symbols that they typed must match, since `Price ($)`
    /// is not `Price (€)`. Where one of the file's headings is written exactly as they typed it, only that one counts.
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
    /// The record that it was exported from, as far as the file says.
    func identity(_ id: String) -> RecordIdentity {
        var identity = RecordIdentity(id, createdAt: Self.time(createdAt))
        identity.existedAt = lastChange
        return identity
    }

    var lastChange: Timestamp? { Self.time(updatedAt) }

    /// A time that a spreadsheet has rewritten no longer ends in Z, and proves nothing.
    private static func time(_ text: String?) -> Timestamp? {
        text.flatMap { $0.hasSuffix("Z") ? Timestamp(rfc3339: $0) : nil }
    }

    /// Whether the record is still as it was when the row was exported. A row with no origin makes no such claim.
    func isBased(on record: AnyRecord) -> Bool {
        guard let version else { return origin == nil || lastChange == record.updatedAt }
        guard version == String(record.version) else { return version == String(record.checksum) }
        // A restored server uses a version number again, but not the time that went with it.
        return lastChange ?? record.updatedAt == record.updatedAt
    }
}
