/// What taking the last command back would do.
public struct UndoPlan: Sendable {
    /// A record, or some of its fields, that `undo` cannot put back as it was.
    public struct LeftAlone: Equatable, Sendable {
        /// The title of the record.
        public let title: String
        /// Empty for the record as a whole.
        public let fields: [String]
        /// Set where the record has been deleted since.
        public var isDeleted = false
        /// Set where other records have come to refer to it.
        public var isInUse = false
        /// Set where one of the collection's rules forbids going back.
        public var isForbidden = false
        /// The field that would refer to a record which is gone.
        public var lostReference: String?
    }

    /// Something that a record had, and will not have when it is restored.
    public struct Loss: Equatable, Sendable {
        /// What is missing.
        public enum Part: Equatable, Sendable {
            /// A reference to a record that is gone, named by its title if that is known.
            case reference(field: String, to: String)
            /// A value that only the server can set.
            case readOnlyValue(field: String)
            /// The references that this many records of another collection had to it.
            case referrers(CollectionName, count: Int)
        }

        /// The title of the restored record.
        public let title: String
        /// What it is restored without.
        public let part: Part
    }

    /// Whether it was planned from the server's latest state. If not, running it only queues the writes.
    public var source: Source { freshness.source }
    /// The command's writes that were never sent, or were turned down. They are discarded.
    public var discarded = PlannedWrites()
    /// Unknown writes that can be reversed completely. They are sent again to find out, and are then reversed.
    public var unsettled = PlannedWrites()
    /// Unknown writes that must not be sent again, and do not show on the server. They are discarded, though a request
    /// may still be on its way.
    public var givenUp = PlannedWrites()
    /// The numbers of the unknown entries about which nothing can be found out now. They stay in the outbox, held.
    public var undecided: Set<Int> = []
    /// New writes that reverse the others. A create brings a deleted record back, under a new id and with no picture.
    public var writes = PlannedWrites()
    /// The server's fields that this build does not know, and so cannot bring back.
    public var otherFields: [String] = []
    /// The first thousand things that are left alone.
    public private(set) var leftAlone: [LeftAlone] = []
    /// How many things are left alone, also beyond those in `leftAlone`.
    public private(set) var leftAloneCount = 0
    /// The first thousand things that restored records will lack.
    public private(set) var losses: [Loss] = []
    /// How many such things there are, also beyond those in `losses`.
    public private(set) var lossCount = 0
    let command: LoggedCommand
    let freshness: Freshness
    /// The entries' numbers of the `unsettled` writes.
    var toResend: Set<Int> = []
    /// The entries' numbers of the unknown writes that show on the server, and so count as saved.
    var foundSaved: Set<Int> = []

    init(command: LoggedCommand, freshness: Freshness) {
        self.command = command
        self.freshness = freshness
    }

    /// How many of the command's writes are taken back, in one way or another.
    public var count: Int { discarded.count + unsettled.count + givenUp.count + writes.count }

    mutating func add(_ left: LeftAlone) {
        leftAloneCount += 1
        if leftAlone.count < PlannedWrites.sampleSize { leftAlone.append(left) }
    }

    mutating func add(_ loss: Loss) {
        lossCount += 1
        if losses.count < PlannedWrites.sampleSize { losses.append(loss) }
    }

    /// Whether the two plans would do the same.
    func matches(_ other: UndoPlan) -> Bool {
        [writes, discarded, givenUp].map(\.checksum) == [other.writes, other.discarded, other.givenUp].map(\.checksum)
            && undecided == other.undecided
    }
}
