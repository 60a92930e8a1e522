/// An outbox entry as the user needs to see it.
public struct OutboxLine: Equatable, Sendable {
    /// The write, with its number and state.
    public let entry: OutboxEntry
    /// Whether it, or what it waits for, needs the user.
    public let isParked: Bool
    /// Whether it belongs to an interrupted command, and waits until the user asks for it.
    public var isHeld = false
    /// The parked create of a record that it refers to.
    public let waitsFor: OutboxEntry?
    /// For an unknown create that cannot be resent safely: the server's records that it may have become.
    public let likelyMatches: [AnyRecord]

    /// Why the entry is still in the outbox or, for a queued entry, which parked entry blocks it.
    public var problem: AppError?
    /// Set if the write has values that no longer fit the collection's fields.
    public var schemaMismatch: AppError?

    /// The line is not held until `isHeld` is set.
    public init(entry: OutboxEntry, isParked: Bool, waitsFor: OutboxEntry? = nil, likelyMatches: [AnyRecord] = []) {
        self.entry = entry
        self.isParked = isParked
        self.waitsFor = waitsFor
        self.likelyMatches = likelyMatches
    }
}

/// The outbox's entries, of which there may be too many to hold.
public struct OutboxStream: Sendable {
    /// Visits each in order. It throws `storage`.
    public let forEachLine: @Sendable ((OutboxLine) -> Void) throws(AppError) -> Void
}
