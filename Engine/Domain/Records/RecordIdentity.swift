public import StrataDomain

/// Which record is meant. An id alone does not say, since a server that was restored gives ids out again.
public struct RecordIdentity: Hashable, Sendable {
    /// The server's id, or a local one.
    public var id: String
    /// Nil where it is not known.
    public var createdAt: Timestamp?
    /// A time at which it existed, for when that is all that is known.
    var existedAt: Timestamp?

    /// With no time, it matches whichever record has the id.
    public init(_ id: String, createdAt: Timestamp? = nil) {
        self.id = id
        self.createdAt = createdAt
    }

    /// For a record that has this id.
    public func matches(_ record: AnyRecord) -> Bool { fits(creationTime: record.identity.createdAt) }

    func fits(creationTime other: Timestamp?) -> Bool {
        guard let other else { return true }
        if let createdAt { return createdAt.isSameMoment(as: other) }
        return existedAt.map { other <= $0 || other.isSameMoment(as: $0) } ?? true
    }
}

extension AnyRecord {
    /// A record that the server has not seen has only this machine's time, which says nothing.
    public var identity: RecordIdentity { RecordIdentity(id, createdAt: version == 0 ? nil : createdAt) }
}

extension Timestamp {
    /// A server may give one time with more decimals in one reply than in the next.
    fileprivate func isSameMoment(as other: Timestamp) -> Bool {
        let precision = [1_000_000, 1_000].first { microseconds % $0 == 0 || other.microseconds % $0 == 0 } ?? 1
        return abs(microseconds - other.microseconds) < precision
    }
}
