/// How a file is to be read.
public struct ImportOptions: Sendable {
    /// What to do with ids in rows that have no origin (the identifier of the exporting server and account). Such ids
    /// may belong to another system.
    public enum BareIDs: String, CaseIterable, Sendable {
        case match, ignore
    }

    /// How to find the record for a row that has no id from this server.
    public enum Match: Equatable, Sendable {
        /// The row updates the record that has the same value in this field. If no record does, the row is added.
        case field(String)
        /// The row is always added, even if a record with the same name exists.
        case never
    }

    /// The plural name of the collection to import into. Nil means the first collection.
    public var collection: String?
    /// The file's format. If nil, the file extension decides.
    public var format: FileFormat?
    /// The name of the file's text encoding. Nil means UTF-8.
    public var encoding: String?
    /// If nil, a row that has an id but no origin is rejected, so that the user must choose.
    public var bareIDs: BareIDs?
    /// If nil, each row without an id from this server is added, but the plan cannot run if an existing record has the
    /// name of such a row.
    public var match: Match?
    /// The column heading for each field whose heading differs from its name, by field name.
    public var headings: [String: String] = [:]
    /// Values for every row, by field name. They override the file's columns.
    public var fixed: RecordInput = [:]
    /// Whether to skip invalid rows. A conflict still stops the import.
    public var skipsBadRows = false
    /// Whether to round a price that has too many decimal places. A half is rounded up.
    public var rounds = false
    /// Whether a row overwrites later edits to its record, and adds the record again if it has been deleted.
    public var overwrites = false

    /// With no arguments, it is a plain import into the first collection.
    public init(
        collection: String? = nil, format: FileFormat? = nil, encoding: String? = nil, bareIDs: BareIDs? = nil,
        match: Match? = nil
    ) {
        self.collection = collection
        self.format = format
        self.encoding = encoding
        self.bareIDs = bareIDs
        self.match = match
    }

    /// A suffix for the job name, which distinguishes imports of one file with different options. Empty for the default
    /// options.
    var mark: String {
        let words =
            headings.sorted(by: <).map { "map \($0) \($1)" } + fixed.sorted(by: <).map { "set \($0) \($1)" }
            + [
                match.map { if case .field(let name) = $0 { "match " + name } else { "add" } },
                skipsBadRows ? "skip" : nil, rounds ? "round" : nil, overwrites ? "overwrite" : nil,
            ]
            .compactMap { $0 }
        return words.isEmpty ? "" : " \(words.checksum)"
    }
}

/// A file that has been checked, and what importing it would do.
public struct ImportPlan: Sendable {
    /// Whether this file has been imported before.
    public enum History: Equatable, Sendable {
        case new
        /// The file's rows are already in the outbox, and only need to be sent.
        case interrupted
        case finished
    }

    /// How many rows would become new records.
    public var added = 0
    /// How many rows would edit a record.
    public var changed = 0
    /// How many valid rows need no write.
    public var unchanged = 0
    /// How many of the added rows bring a deleted record back.
    public var restored = 0
    /// How many invalid rows are skipped.
    public var skipped = 0
    /// The first thousand faults of the rows that `skipped` counts.
    public var skippedFaults: [FieldError] = []
    /// The first writes, for a dry run to show.
    public var sample: [Write] = []
    /// The headings that match no known column.
    public var ignoredColumns: [String] = []
    /// The ignored columns that may be meant for a field that the file lacks. The guess is based on the column's
    /// heading or its values.
    public var misspeltColumns: [(heading: String, meant: String)] = []
    /// How many of the names to add already belong to a record. If there are any, the plan needs a `Match` to run.
    public var existingNames = 0
    /// One of the names that `existingNames` counts, to show as an example. Nil if there are none.
    public var firstExistingName: String?
    /// What the outbox remembers of earlier imports of this file.
    public let history: History
    let freshness: Freshness
    let file: any ImportFile
    let options: ImportOptions
    /// The job name of this import in the `CommandLog`. `earlierEntries` are the entries that were logged under this
    /// name when the plan was made.
    let job: String
    let earlierEntries: ClosedRange<Int>?

    /// Whether the file has been imported before and would still add new records, which may be duplicates.
    public var wouldAddAgain: Bool { history == .finished && added > restored }
}
