/// What undoing the last command would do.
public struct UndoPlan: Sendable {
    /// A record, or some of its fields, that `undo` cannot put back as it was.
    public struct LeftAlone: Equatable, Sendable {
        /// The title of the record.
        public let title: String
        /// The names of the fields that are not restored. Empty if the whole record is affected.
        public let fields: [String]
        /// Whether the record was deleted after the command.
        public var isDeleted = false
        /// Whether other records now refer to the record.
        public var isInUse = false
        /// Whether a rule of the collection forbids restoring the old values.
        public var isForbidden = false
        /// The field that would refer to a deleted record.
        public var lostReference: String?
    }

    /// Something that a record had, and will not have when it is restored.
    public struct Loss: Equatable, Sendable {
        /// What is missing.
        public enum Part: Equatable, Sendable {
            /// A reference to a deleted record. `to` is that record's title if it is known, or else its id.
            case reference(field: String, to: String)
            /// A value that only the server can set.
            case readOnlyValue(field: String)
            /// The references to the restored record from this many records of a collection.
            case referrers(CollectionName, count: Int)
        }

        /// The title of the restored record.
        public let title: String
        /// What the restored record lacks.
        public let part: Part
    }

    /// Whether the plan is based on the server's latest state. If not, running the plan only queues the writes.
    public var source: Source { freshness.source }
    /// The command's writes that were never sent, or that the server rejected. They are discarded.
    public var discarded = PlannedWrites()
    /// Writes with an unknown outcome that can be reversed completely. They are sent again to learn the outcome, and
    /// are then reversed.
    public var unsettled = PlannedWrites()
    /// Writes with an unknown outcome that must not be sent again, and that are not visible on the server. They are
    /// discarded, although the original request may still arrive.
    public var givenUp = PlannedWrites()
    /// The numbers of the entries whose outcome cannot be determined now. They stay in the outbox, and are held so that
    /// background syncing does not send them.
    public var undecided: Set<Int> = []
    /// New writes that reverse the saved writes. A create restores a deleted record, with a new id and without its
    /// picture.
    public var writes = PlannedWrites()
    /// The server's fields that this build does not know, and so cannot bring back.
    public var otherFields: [String] = []
    /// The first 1,000 records, or parts of records, that `undo` cannot restore.
    public private(set) var leftAlone: [LeftAlone] = []
    /// The total for `leftAlone`, including items beyond the first 1,000.
    public private(set) var leftAloneCount = 0
    /// The first thousand things that restored records will lack.
    public private(set) var losses: [Loss] = []
    /// The total for `losses`, including items beyond the first 1,000.
    public private(set) var lossCount = 0
    let command: LoggedCommand
    let freshness: Freshness
    /// The entry numbers of the `unsettled` writes.
    var toResend: Set<Int> = []
    /// The entry numbers of the writes that had an unknown outcome but are visible on the server, and so count as
    /// saved.
    var foundSaved: Set<Int> = []

    init(command: LoggedCommand, freshness: Freshness) {
        self.command = command
        self.freshness = freshness
    }

    /// How many of the command's writes are undone, whether they are discarded or reversed.
    public var count: Int { discarded.count + unsettled.count + givenUp.count + writes.count }

    mutating func add(_ left: LeftAlone) {
        leftAloneCount += 1
        if leftAlone.count < PlannedWrites.sampleSize { leftAlone.append(left) }
    }

    mutating func add(_ loss: Loss) {
        lossCount += 1
        if losses.count < PlannedWrites.sampleSize { losses.append(loss) }
    }

    /// Whether the two plans would make the same changes.
    func matches(_ other: UndoPlan) -> Bool {
        [writes, discarded, givenUp].map(\.checksum) == [other.writes, other.discarded, other.givenUp].map(\.checksum)
            && undecided == other.undecided
    }
}
