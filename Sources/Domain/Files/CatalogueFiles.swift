/// A format that a catalogue can be written in and read from.
public enum FileFormat: String, CaseIterable, Sendable {
    case csv, tsv, json, jsonl
}

extension FileFormat? {
    /// The chosen format, else the one that a path's ending names, else CSV. A spreadsheet's own format is refused.
    func orNamed(by path: String?) throws(AppError) -> FileFormat {
        if let self { return self }
        let ending = path?.split(separator: ".").dropFirst().last?.lowercased() ?? ""
        if ["xlsx", "xlsm", "xls", "ods", "numbers"].contains(ending) { throw .invalid(.file, .spreadsheetFormat) }
        return FileFormat(rawValue: ending == "ndjson" ? "jsonl" : ending) ?? .csv
    }
}

/// What an exported item carries so that an import can tell where it came from, and whether it has changed since.
public struct ExportMarks: Sendable {
    /// A short mark of the server and account.
    public let origin: String
    private let hasVersions: Bool

    public init(origin: String, capabilities: Capabilities) {
        self.origin = origin
        hasVersions = capabilities.has(.versions)
    }

    /// Where an item can change and keep its version, its checksum stands in.
    public func version(of item: Item) -> Int { hasVersions ? item.version : item.checksum }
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
    public var input: ItemInput = [:]
    /// What was wrong with the row's shape.
    public var faults: [FieldError] = []

    public init(number: Int) { self.number = number }
}

/// A file that has been read, and can be gone through any number of times.
public protocol ImportFile: Sendable {
    var digest: String { get }
    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns
}

/// The columns that a file turned out to have.
public struct ImportColumns: Sendable {
    public let known: Set<String>
    /// The headings that Strata has no use for.
    public let ignored: [String]

    public init(known: Set<String>, ignored: [String]) {
        self.known = known
        self.ignored = ignored
    }

    /// The ignored headings that are close to a column which the file lacks.
    public var misspelt: [(heading: String, meant: String)] {
        let absent = (ItemField.allCases.map(\.rawValue) + ["version", "origin"]).filter { !known.contains($0) }
        return ignored.compactMap { heading in absent.closest(to: heading).map { (heading, $0) } }
    }
}

/// Reads and writes catalogues in the user's files. A nil path means standard input or output.
public protocol CatalogueFiles: Sendable {
    func read(_ path: String?, format: FileFormat, encoding: String?) throws(AppError) -> any ImportFile
    func existingFile(at path: String) -> ExistingFile
    /// Calls `fill` with a function that writes one item. The file is replaced only if `fill` returns.
    func write(
        to path: String?, format: FileFormat, marks: ExportMarks,
        fill: ((Item) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError)
}
