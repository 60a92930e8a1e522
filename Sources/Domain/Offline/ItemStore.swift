/// How far the stored copy has come.
public struct CopyState: Equatable, Sendable {
    /// Where the feed continues.
    public var cursor: String?
    /// Whether it has held the whole catalogue at some time.
    public var isComplete: Bool
    /// When it was last brought up to date or, while it is incomplete, when it was begun.
    public var asOf: Timestamp?

    public init(cursor: String? = nil, isComplete: Bool = false, asOf: Timestamp? = nil) {
        self.cursor = cursor
        self.isComplete = isComplete
        self.asOf = asOf
    }

    var source: Source { .storedCopy(asOf: asOf, isComplete: isComplete) }
}

/// An item that the copy cannot be sure of until it has been fetched by itself.
public struct Recheck: Equatable, Sendable {
    /// Stands for a row whose id could not be read.
    public static let unknownID = ItemID("")

    public let id: ItemID
    /// Set when the server's row could not be read. Otherwise the row contradicted the copy.
    public let unreadableField: String?

    public init(id: ItemID, unreadableField: String? = nil) {
        self.id = id
        self.unreadableField = unreadableField
    }
}

/// Keeps a stored copy that is about to be replaced.
public protocol CopyArchive: Sendable {
    /// Writes the server's items, as `store` has them, to a new file. Returns its path.
    func save(_ store: any ItemStore) throws(AppError) -> String
}

/// The right to send the outbox, which one task of one process holds at a time.
public protocol SendingTurn: Sendable {
    func end()
}

/// One account's stored copy and outbox. Each call is atomic and, once it returns, on disk.
public protocol ItemStore: Sendable {
    /// Makes several calls one: all of them take effect, or none.
    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value

    // MARK: What the server has said

    func copyState() throws(AppError) -> CopyState
    func setCopyState(_ state: CopyState) throws(AppError)
    /// A reply may be an old one replayed. So an upsert that contradicts the copy, by a lower version, other values
    /// under the same version or a recorded deletion, is not stored: it becomes a `Recheck`.
    func apply(_ changes: [Change]) throws(AppError)
    /// Stores a change that is known to be the latest, whatever the copy has, and ends the item's `Recheck`.
    func overwrite(_ change: Change) throws(AppError)
    func rechecks() throws(AppError) -> [Recheck]
    func add(_ rechecks: [Recheck]) throws(AppError)
    /// The number of the server's items, the unreadable ones included.
    func confirmedCount() throws(AppError) -> Int
    /// The server's item that changed last.
    func newestConfirmedItem() throws(AppError) -> Item?
    func confirmedItem(withID id: ItemID) throws(AppError) -> Item?
    /// Visits the server's items once each, oldest first, in constant memory.
    func forEachConfirmedItem(_ body: (Item) throws(AppError) -> Void) throws(AppError)
    /// Forgets what the server has said, but not the outbox.
    func forgetCopy() throws(AppError)
    /// Makes searches fast. They give the same answers without it.
    func indexForSearch() throws(AppError)

    // MARK: What the user sees: the server's items with the outbox on top

    func item(withID id: ItemID) throws(AppError) -> Item?
    func items(matching query: ItemQuery, page: Int) throws(AppError) -> Page<Item>
    /// The server's id for an item that was made under a local one; any other id is returned as it is.
    func currentID(for id: ItemID) throws(AppError) -> ItemID
    func wasCreatedHere(_ id: ItemID) throws(AppError) -> Bool
    func recordID(_ id: ItemID, for localID: ItemID) throws(AppError)

    // MARK: The outbox

    /// Adds a queued entry, with a number that is higher than any used before.
    func enqueue(_ write: Write, key: String) throws(AppError) -> OutboxEntry
    func update(_ entry: OutboxEntry) throws(AppError)
    func removeEntry(_ number: Int) throws(AppError)
    func entries(from number: Int, limit: Int) throws(AppError) -> [OutboxEntry]
    func entries(for id: ItemID) throws(AppError) -> [OutboxEntry]
    func unsentCount() throws(AppError) -> Int
    func takeSendingTurn() async throws(AppError) -> any SendingTurn

    /// The numbers of the entries that the file with this digest was last imported as.
    func importedEntries(digest: String) throws(AppError) -> ClosedRange<Int>?
    func recordImport(digest: String, entries: ClosedRange<Int>) throws(AppError)
}

extension ItemStore {
    public func entry(_ number: Int) throws(AppError) -> OutboxEntry? {
        try entries(from: number, limit: 1).first { $0.number == number }
    }

    /// The server's items that could not be read.
    func unreadableRows() throws(AppError) -> [UnreadableRow] {
        try rechecks().compactMap { recheck in
            let id = recheck.id == Recheck.unknownID ? nil : recheck.id.description
            return recheck.unreadableField.map { UnreadableRow(id: id, field: $0) }
        }
    }

    /// For work that would give a wrong result if an item were missing.
    func requireEveryItem() throws(AppError) {
        let rows = try unreadableRows()
        guard rows.isEmpty else { throw .decoding(.unreadableItems(rows)) }
    }

    func apply(_ changes: [Change], unreadable: [UnreadableRow]) throws(AppError) {
        try apply(changes)
        try add(unreadable.map { Recheck(id: $0.id.map(ItemID.init) ?? Recheck.unknownID, unreadableField: $0.field) })
    }

    /// Gives a copy that has held nothing so far its age.
    func noteBegun() throws(AppError) {
        if try copyState().asOf == nil { try setCopyState(CopyState(asOf: .now)) }
    }

    /// The checksum of each of the server's items.
    func confirmedChecksums() throws(AppError) -> [ItemID: Int] {
        var checksums: [ItemID: Int] = [:]
        try forEachConfirmedItem { checksums[$0.id] = $0.checksum }
        return checksums
    }

    /// Records that `write` is on the server as `saved`, and points the later writes to that item at the result.
    func confirm(_ write: Write, savedAs saved: Item) throws(AppError) {
        try apply([.upsert(saved)])
        if saved.id != write.itemID { try recordID(saved.id, for: write.itemID) }
        try rebaseWrites(after: write, onto: saved)
    }

    /// Takes an entry out unsent. The later writes to its item no longer build on it.
    func discard(_ entry: OutboxEntry) throws(AppError) {
        try removeEntry(entry.number)
        try rebaseWrites(after: entry.write, onto: entry.write.base, from: entry.number)
    }

    private func rebaseWrites(after write: Write, onto saved: Item, from number: Int = 0) throws(AppError) {
        for var later in try entries(for: write.itemID) where later.number > number {
            let following = later.write.following(write, savedAs: saved)
            guard following != later.write else { continue }
            later.write = following
            try update(later)
        }
    }
}
