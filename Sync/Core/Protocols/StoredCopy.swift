/// How up to date a stored copy is.
public struct CopyState: Equatable, Sendable {
    /// Where the feed continues.
    public var cursor: String?
    /// Whether the copy has held the whole collection at some time.
    public var isComplete: Bool
    /// When the copy was last updated. For an incomplete copy, when it was started.
    public var asOf: Timestamp?
    /// Set when the server has been restored from a backup. The records stay until a full read replaces them.
    public var mustRestart = false
    /// The id of the last record that came from the feed.
    public var lastFromFeed: String?
    /// Set once the server's count of records has been equal to the copy's count.
    public var countsAgreed = false
    /// The ids of records that must still be compared with the server, because they could reveal a restore.
    public var restoreProbes: [String] = []
    /// Set when the feed has been found to leave out records. Every page of the list is then fetched instead.
    public var feedHasGaps = false
    /// How many restores have been noticed.
    public var restores = 0
    /// The server's JSON keys that the schema does not have.
    public var otherFields: [String] = []

    /// With no arguments, this is the state of a copy that has never been filled.
    public init(cursor: String? = nil, isComplete: Bool = false, asOf: Timestamp? = nil) {
        self.cursor = cursor
        self.isComplete = isComplete
        self.asOf = asOf
    }

    /// Whether the feed's latest changes are enough to update the copy.
    var followsFeed: Bool { isComplete && !mustRestart && !feedHasGaps && (cursor != nil || countsAgreed) }
}

/// A record that must be fetched by its id, because its row was unreadable or contradicted the copy.
package struct Recheck: Equatable, Sendable {
    /// Stands for a row whose id could not be read.
    static let missingID = ""

    package let id: String
    /// Nil if the row was readable, and contradicted the copy.
    package let unreadableField: String?

    package init(id: String, unreadableField: String? = nil) {
        self.id = id
        self.unreadableField = unreadableField
    }
}

/// One collection's records on this device. A *confirmed* record is the server's version, without any unsent write.
///
/// Each call is atomic, and is on disk when it returns.
package protocol StoredCopy: Sendable {
    func state() throws -> CopyState
    /// Reads and writes the state in one step, since another task may be changing it too. `change` may be called twice.
    func updateState(_ change: (inout CopyState) -> Void) throws

    /// Stores changes from the server. A reply may be old, so a record is not stored if it `contradicts` the copy or is
    /// known to be deleted. It becomes a `Recheck` instead.
    func apply(_ changes: [Change]) throws
    /// Stores a change that is known to be the latest, and removes the record's `Recheck`.
    func overwrite(_ change: Change) throws
    func rechecks() throws -> [Recheck]
    func add(_ rechecks: [Recheck]) throws
    /// Removes everything that came from the server. The outbox stays.
    func forget() throws
    /// Makes several calls one transaction, and does not wait for the disk. A power cut may undo the transaction, so use
    /// it only for data that can be fetched again. It must not be inside another transaction.
    func atomicallyUnflushed(_ work: () throws -> Void) throws

    /// - Returns: A counter that rises each time a record is stored, for `hasStored(_:since:)`.
    func marker() throws -> Int
    /// - Returns: Whether the confirmed record was stored after the marker was taken.
    func hasStored(_ id: String, since marker: Int) throws -> Bool

    func confirmedRecord(withID id: String) throws -> AnyRecord?
    /// - Returns: The confirmed record that changed last, among those that have none of these ids.
    func newestConfirmedRecord(except ids: Set<String>) throws -> AnyRecord?
    /// Visits the ids of the confirmed records that were stored after the marker was taken. Use 0 for all of them.
    func forEachConfirmedID(storedSince marker: Int, _ body: (String) -> Void) throws
    /// - Returns: The ids of the confirmed records that have an unknown value in any of these fields.
    func idsLacking(_ fields: [FieldInfo]) throws -> [String]
    /// - Returns: The records that the copy did not have when this create was first sent, oldest first.
    func confirmedRecords(firstStoredAfterSending entry: OutboxEntry) throws -> [AnyRecord]
    /// - Returns: The number of the server's records, including the unreadable ones.
    func confirmedCount() throws -> Int
    /// Visits the confirmed records that pass the filters, oldest first, in constant memory.
    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws -> Void) throws

    // These show what the user sees: the confirmed records, with the unsent writes applied.

    func record(withID id: String) throws -> AnyRecord?
    func page(_ number: Int, of query: RecordQuery) throws -> Page<AnyRecord>
    /// Visits the records in the query's order, in constant memory. `body` must not write.
    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws -> Void) throws
    /// - Returns: A stream that yields after each commit in this process that changes what the user sees.
    func changes() -> AsyncStream<Void>
}

extension StoredCopy {
    package func forEachConfirmedRecord(_ body: (AnyRecord) throws -> Void) throws {
        try forEachConfirmedRecord(where: [], body)
    }

    func newestConfirmedRecord() throws -> AnyRecord? { try newestConfirmedRecord(except: []) }

    /// The server's records that could not be read.
    package func unreadableRows() throws -> [UnreadableRow] {
        try rechecks().compactMap { recheck in
            recheck.unreadableField.map {
                UnreadableRow(id: recheck.id == Recheck.missingID ? nil : recheck.id, field: $0)
            }
        }
    }

    /// Throws if a needed record is unreadable. A row with no id could be any record, so it always counts as needed.
    package func requireRecords(where isNeeded: (String) -> Bool) throws {
        let rows = try unreadableRows().filter { $0.id.map(isNeeded) ?? true }
        guard rows.isEmpty else { throw SyncError.unreadableRows(rows) }
    }

    /// For work that would give a wrong result if a record were missing.
    package func requireEveryRecord() throws { try requireRecords { _ in true } }

    /// Gives an empty copy its age.
    package func markStarted() throws { try updateState { $0.asOf = $0.asOf ?? .now } }

    func confirmedIDs(except excluded: Set<String> = []) throws -> Set<String> {
        var ids: Set<String> = []
        try forEachConfirmedID(storedSince: 0) { if !excluded.contains($0) { ids.insert($0) } }
        return ids
    }
}
