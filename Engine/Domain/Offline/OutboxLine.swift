/// An outbox entry as the user needs to see it.
public struct OutboxLine: Equatable, Sendable {
    /// The write, with its number and state.
    public let entry: OutboxEntry
    /// Whether this entry, or the entry in `waitsFor`, is parked: it stays in the outbox until the user decides.
    public let isParked: Bool
    /// Whether the entry belongs to an interrupted command, and so is sent only when the user asks for that.
    public var isHeld = false
    /// The parked create of a record that this entry refers to.
    public let waitsFor: OutboxEntry?
    /// For a create whose outcome is unknown and that cannot be resent safely: the records on the server that the
    /// create may have made.
    public let likelyMatches: [AnyRecord]

    /// Why the entry is still in the outbox or, for a queued entry, which parked entry blocks it.
    public var problem: AppError?
    /// Set if the write has values that no longer fit the collection's fields.
    public var schemaMismatch: AppError?

    /// `isHeld` starts as false, and the two errors start as nil.
    public init(entry: OutboxEntry, isParked: Bool, waitsFor: OutboxEntry? = nil, likelyMatches: [AnyRecord] = []) {
        self.entry = entry
        self.isParked = isParked
        self.waitsFor = waitsFor
        self.likelyMatches = likelyMatches
    }
}

/// The outbox's entries, read one at a time because they may not all fit in memory.
public struct OutboxStream: Sendable {
    /// Calls its argument with each entry, in order. Throws `storage` or `cancelled`.
    public let forEachLine: @Sendable ((OutboxLine) -> Void) throws(AppError) -> Void
}
