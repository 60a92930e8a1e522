/// How a file is to be read.
public struct ImportOptions: Sendable {
    /// What to do with ids that come with no origin, and so may be another system's.
    public enum BareIDs: String, CaseIterable, Sendable {
        case match, ignore
    }

    /// What to do with a new row whose name a record has already.
    public enum NameMatch: String, CaseIterable, Sendable {
        /// The row updates that record.
        case name
        /// The row is added beside it.
        case never = "none"
    }

    /// By its plural name. Nil means the first.
    public var collection: String?
    public var format: FileFormat?
    public var encoding: String?
    public var bareIDs: BareIDs?
    public var match: NameMatch?

    public init(
        collection: String? = nil, format: FileFormat? = nil, encoding: String? = nil, bareIDs: BareIDs? = nil,
        match: NameMatch? = nil
    ) {
        self.collection = collection
        self.format = format
        self.encoding = encoding
        self.bareIDs = bareIDs
        self.match = match
    }
}

/// A file that has been checked, and what importing it would do.
public struct ImportPlan: Sendable {
    public enum History: Equatable, Sendable {
        case new
        /// Its rows are in the outbox already, and only need sending.
        case interrupted
        case finished
    }

    public var added = 0
    public var changed = 0
    public var unchanged = 0
    /// The first of the writes, by row, for a dry run to show.
    public var sample: [(row: Int, write: Write)] = []
    public var ignoredColumns: [String] = []
    /// The ignored columns that are close to one which the file lacks.
    public var misspeltColumns: [(heading: String, meant: String)] = []
    /// How many of the names to be added belong to a record already. A plan with any needs a `NameMatch` to run.
    public var existingNames = 0
    public let history: History
    let file: any ImportFile
    let options: ImportOptions
    /// The name under which the outbox remembers this import, and the entries that it had when the plan was made.
    let job: String
    let earlierEntries: ClosedRange<Int>?

    public var wouldAddAgain: Bool { history == .finished && added > 0 }
}
