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
    /// A reply may be an old one replayed, so an upsert never replaces a higher version or a recorded deletion.
    func apply(_ changes: [Change]) throws(AppError)
    /// For an item that the server has shown to be back.
    func forgetDeletion(of id: ItemID) throws(AppError)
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

    /// Gives a copy that has held nothing so far its age.
    func noteBegun() throws(AppError) {
        if try copyState().asOf == nil { try setCopyState(CopyState(asOf: .now)) }
    }

    /// The version of each of the server's items.
    func confirmedVersions() throws(AppError) -> [ItemID: Int] {
        var versions: [ItemID: Int] = [:]
        try forEachConfirmedItem { versions[$0.id] = $0.version }
        return versions
    }

    /// Records that `write` is on the server as `saved`, and points the later writes to that item at the result.
    func confirm(_ write: Write, savedAs saved: Item) throws(AppError) {
        try apply([.upsert(saved)])
        if saved.id != write.itemID { try recordID(saved.id, for: write.itemID) }
        for var later in try entries(for: write.itemID) {
            let following = later.write.following(write, savedAs: saved)
            guard following != later.write else { continue }
            later.write = following
            try update(later)
        }
    }
}
