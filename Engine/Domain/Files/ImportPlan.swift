/// How a file is to be read.
public struct ImportOptions: Sendable {
    /// What to do with ids that come with no origin, and so may be another system's.
    public enum BareIDs: String, CaseIterable, Sendable {
        case match, ignore
    }

    /// How a row with no id of this server finds its record.
    public enum Match: Equatable, Sendable {
        /// It updates the record that has its value in this field, and is added if none has.
        case field(String)
        /// It is added, even beside a record of the same name.
        case never
    }

    /// By its plural name. Nil means the first.
    public var collection: String?
    /// Nil goes by the path's ending.
    public var format: FileFormat?
    /// The name of the file's text encoding. Nil means UTF-8.
    public var encoding: String?
    /// Nil refuses a row that has an id and no origin, so that the user must choose.
    public var bareIDs: BareIDs?
    /// Nil adds each such row, but the plan cannot run if a record has one of their names already.
    public var match: Match?
    /// The heading of each field whose column is called otherwise.
    public var headings: [String: String] = [:]
    /// Values for every row, in place of any column.
    public var fixed: RecordInput = [:]
    /// Passes over invalid rows. A conflict still stops the import.
    public var skipsBadRows = false
    /// Rounds a price with more decimals, half up.
    public var rounds = false
    /// Puts each row back over later edits, and adds it again if its record has been deleted.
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

    /// Tells two imports of one file apart. It is empty for a plain one.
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
        /// Its rows are in the outbox already, and only need sending.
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
    /// How many invalid rows are passed over, and the first thousand of their faults.
    public var skipped = 0
    /// The first thousand faults of the rows that `skipped` counts.
    public var skippedFaults: [FieldError] = []
    /// The first of the writes, for a dry run to show.
    public var sample: [Write] = []
    /// The headings that match no column.
    public var ignoredColumns: [String] = []
    /// The ignored columns that may be meant for a field which the file lacks, by their heading or their values.
    public var misspeltColumns: [(heading: String, meant: String)] = []
    /// How many of the names to be added belong to a record already. A plan with any needs a `Match` to run.
    public var existingNames = 0
    /// One of the names that `existingNames` counts, to show as an example. Nil if there are none.
    public var firstExistingName: String?
    /// What the outbox remembers of earlier imports of this file.
    public let history: History
    let freshness: Freshness
    let file: any ImportFile
    let options: ImportOptions
    /// The name under which the outbox remembers this import, and the entries that it had when the plan was made.
    let job: String
    let earlierEntries: ClosedRange<Int>?

    /// Whether the file has been imported before and would still add new records, which may be doubles.
    public var wouldAddAgain: Bool { history == .finished && added > restored }
}
