/// A format that a catalogue can be written in and read from.
public enum FileFormat: String, CaseIterable, Sendable {
    case csv, json, jsonl

    /// The format that a path's ending names, if it names one.
    public init?(path: String?) {
        let ending = path?.split(separator: ".").last?.lowercased() ?? ""
        self.init(rawValue: ending == "ndjson" ? "jsonl" : ending)
    }
}

/// One row of an imported file, as text.
public struct ImportRow: Equatable, Sendable {
    /// Its place, as a spreadsheet or an editor would number it.
    public var number: Int
    public var id: String?
    public var version: String?
    public var origin: String?
    public var input: ItemInput = [:]
    /// What was wrong with the row's shape.
    public var faults: [FieldError] = []

    public init(number: Int) { self.number = number }
}

/// A file that has been read, and can be gone through any number of times.
public protocol ImportFile: Sendable {
    var digest: String { get }
    /// Returns the names of the columns that Strata has no use for.
    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> [String]
}

/// Reads and writes catalogues in the user's files. A nil path means standard input or output.
public protocol CatalogueFiles: Sendable {
    func read(_ path: String?, format: FileFormat?, encoding: String?) throws(AppError) -> any ImportFile
    /// Calls `fill` with a function that writes one item. The file is replaced only if `fill` returns.
    func write(
        to path: String?, format: FileFormat, origin: String,
        fill: ((Item) throws(AppError) -> Void) throws(AppError) -> Void) throws(AppError)
}
