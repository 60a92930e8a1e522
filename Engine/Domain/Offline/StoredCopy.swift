public import StrataDomain

/// What happened to one record on the server.
public enum Change: Equatable, Sendable {
    case upsert(AnyRecord)
    case delete(id: String)

    /// The record as it is now. Nil for a delete.
    public var record: AnyRecord? { if case .upsert(let record) = self { record } else { nil } }

    /// The id of the record that was changed or deleted.
    public var id: String {
        switch self {
        case .upsert(let record): record.id
        case .delete(let id): id
        }
    }
}

/// How far a stored copy has come.
public struct CopyState: Equatable, Sendable {
    /// Where the feed continues.
    public var cursor: String?
    /// Whether it has held the whole collection at some time.
    public var isComplete: Bool
    /// When it was last brought up to date or, while it is incomplete, when it was begun.
    public var asOf: Timestamp?
    /// Set when the server has gone back. The records stay until a read from the start can take their place.
    public var mustRestart = false
    /// The id of the last record that the feed gave, and whether the server's count was then the same as the copy's.
    /// A restore is noticed by these.
    public var lastFromFeed: String?
    /// Set once the server's count has been found to be the same as the copy's.
    public var countsAgreed = false
    /// The ids of records that would show a restore from before the feed's latest pages, until they have been checked.
    public var witnesses: [String] = []
    /// Set when the feed has been found to leave records out. The list is then walked in its place.
    public var feedHasGaps = false
    /// How often the server has been seen to go back.
    public var restores = 0
    /// The server's keys that this build does not know.
    public var otherFields: [String] = []

    /// With no arguments, it is the state of a copy that has never been filled.
    public init(cursor: String? = nil, isComplete: Bool = false, asOf: Timestamp? = nil) {
        self.cursor = cursor
        self.isComplete = isComplete
        self.asOf = asOf
    }

    /// Whether only the feed's latest changes are needed to bring it up to date.
    var followsFeed: Bool { isComplete && !mustRestart && !feedHasGaps && (cursor != nil || countsAgreed) }

    /// How to mark what is read from this copy: with its age, and whether it is complete.
    public var source: Source { .storedCopy(asOf: asOf, isComplete: isComplete) }
}

/// A record that the copy cannot be sure of until it has been fetched by itself.
public struct Recheck: Equatable, Sendable {
    /// Stands for a row whose id could not be read.
    static let missingID = ""

    /// The record's id. Empty for a row whose id could not be read.
    public let id: String
    /// Set when the server's row could not be read. Otherwise the row contradicted the copy.
    public let unreadableField: String?

    /// With no field, it is for a row that contradicted the copy.
    public init(id: String, unreadableField: String? = nil) {
        self.id = id
        self.unreadableField = unreadableField
    }
}

/// One collection's records on this machine. "Confirmed" ones are the server's, without any unsent write on top.
///
/// Each call is atomic and, once it returns, on disk. Each throws `storage`, or `unauthorized` when no one is signed in.
public protocol StoredCopy: Sendable {
    /// - Returns: How far the copy has been brought up to date, and when.
    func state() throws(AppError) -> CopyState
    /// Reads and writes the state in one step, since another collection's sync may be changing it too. `change` may be
    /// called twice.
    func updateState(_ change: (inout CopyState) -> Void) throws(AppError)
    /// A reply may be an old one replayed. So a record that contradicts the copy, by a lower version, other values
    /// under the same version or a recorded deletion, is not stored: it becomes a `Recheck`.
    func apply(_ changes: [Change]) throws(AppError)
    /// Stores a change that is known to be the latest, whatever the copy has, and ends the record's `Recheck`.
    func overwrite(_ change: Change) throws(AppError)
    /// - Returns: The records that the next sync must read again.
    func rechecks() throws(AppError) -> [Recheck]
    func add(_ rechecks: [Recheck]) throws(AppError)
    /// Forgets what the server has said, but not the outbox.
    func forget() throws(AppError)
    /// Makes several calls one, and does not wait for the disk. It is for what can be read from the server again, since
    /// a power cut may take it back. It must not be inside another transaction.
    func atomicallyUnflushed(_ work: () throws(AppError) -> Void) throws(AppError)

    /// - Returns: Nil if the server is not known to have it.
    func confirmedRecord(withID id: String) throws(AppError) -> AnyRecord?
    /// - Returns: The one that changed last, among those that have none of these ids.
    func newestConfirmedRecord(except ids: Set<String>) throws(AppError) -> AnyRecord?
    /// - Returns: The ids of the confirmed records whose value of any of these fields is unknown.
    func idsLacking(_ fields: [FieldInfo]) throws(AppError) -> [String]
    /// - Returns: The records that the copy did not have when this create was first sent, oldest first.
    func confirmedRecords(firstStoredAfterSending entry: OutboxEntry) throws(AppError) -> [AnyRecord]
    /// - Returns: The number of the server's records, the unreadable ones included.
    func confirmedCount() throws(AppError) -> Int
    /// Visits each that the filters keep, oldest first, in constant memory.
    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError)

    /// - Returns: What the user sees: the server's record with the outbox on top.
    func record(withID id: String) throws(AppError) -> AnyRecord?
    /// - Returns: What the user sees: the server's records with the outbox on top.
    func page(_ number: Int, of query: RecordQuery) throws(AppError) -> Page<AnyRecord>
    /// Visits what the user sees, in the query's order and in constant memory. `body` must not write.
    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError)
    /// - Returns: A stream that yields when this process changes what the user sees.
    func changes() -> AsyncStream<Void>
}

/// Keeps a stored copy that is about to be replaced.
public protocol CopyArchive: Sendable {
    /// Writes the confirmed records to a new file.
    /// - Returns: Its path.
    /// - Throws: `storage`.
    func save(_ copy: any StoredCopy, of schema: Schema) throws(AppError) -> String
}

extension StoredCopy {
    /// Visits every confirmed record, oldest first, in constant memory.
    public func forEachConfirmedRecord(_ body: (AnyRecord) throws(AppError) -> Void) throws(AppError) {
        try forEachConfirmedRecord(where: [], body)
    }

    func newestConfirmedRecord() throws(AppError) -> AnyRecord? { try newestConfirmedRecord(except: []) }

    /// For work that needs only some records. A row with no id could be any of them.
    func requireRecords(where isNeeded: (String) -> Bool) throws(AppError) {
        let rows = try unreadableRows().filter { $0.id.map(isNeeded) ?? true }
        guard rows.isEmpty else { throw .decoding(.unreadableRows(rows)) }
    }

    /// The server's records that could not be read.
    public func unreadableRows() throws(AppError) -> [UnreadableRow] {
        try rechecks().compactMap { recheck in
            recheck.unreadableField.map {
                UnreadableRow(id: recheck.id == Recheck.missingID ? nil : recheck.id, field: $0)
            }
        }
    }

    /// For work that would give a wrong result if a record were missing.
    public func requireEveryRecord() throws(AppError) {
        try requireRecords { _ in true }
    }

    func apply(_ changes: [Change], unreadable: [UnreadableRow]) throws(AppError) {
        try apply(changes)
        if !unreadable.isEmpty {
            try add(unreadable.map { Recheck(id: $0.id ?? Recheck.missingID, unreadableField: $0.field) })
        }
    }

    /// Gives a copy that has held nothing so far its age.
    public func markStarted() throws(AppError) {
        try updateState { $0.asOf = $0.asOf ?? .now }
    }

    /// The checksum of each confirmed record, by id.
    func checksums() throws(AppError) -> [String: Int] {
        var checksums: [String: Int] = [:]
        try forEachConfirmedRecord { checksums[$0.id] = $0.checksum }
        return checksums
    }
}

extension AnyRecord {
    /// Whether this cannot be a later state of `stored`.
    public func contradicts(_ stored: AnyRecord) -> Bool {
        !identity.matches(stored) || version <= stored.version && !isSameVersion(as: stored)
    }
}
