/// Says which record of a collection is meant. An id alone is not enough, because a server that was restored from a
/// backup gives the same ids to new records.
public struct RecordIdentity: Hashable, Sendable {
    /// The server's id, or a local id.
    public var id: String
    /// When the record was created, if that is known.
    public var createdAt: Timestamp?
    /// A time at which the record existed. It is used when the time of creation is not known.
    package var existedAt: Timestamp?

    /// With no time, the identity matches any record that has the id.
    public init(_ id: String, createdAt: Timestamp? = nil) {
        self.id = id
        self.createdAt = createdAt
    }

    /// Whether a record that has this id is the record that is meant.
    public func matches(_ record: AnyRecord) -> Bool { fits(creationTime: record.identity.createdAt) }

    func fits(creationTime other: Timestamp?) -> Bool {
        guard let other else { return true }
        if let createdAt { return createdAt.isSameMoment(as: other) }
        return existedAt.map { other <= $0 || other.isSameMoment(as: $0) } ?? true
    }
}

/// A record's id together with its collection. Servers with integer ids use the same id in several collections, so code
/// that handles more than one collection compares keys, and never bare ids.
package struct RecordKey: Hashable, Sendable {
    package let collection: CollectionName
    package let id: String

    package init(_ id: String, in collection: CollectionName) {
        self.collection = collection
        self.id = id
    }
}

extension AnyRecord {
    /// The time of an unsent record comes from this machine's clock, so it is not part of the identity.
    public var identity: RecordIdentity { RecordIdentity(id, createdAt: version == 0 ? nil : createdAt) }

    package var key: RecordKey { RecordKey(id, in: schema.name) }
}

extension Timestamp {
    /// A server may give the same time with more decimals in one reply than in another.
    fileprivate func isSameMoment(as other: Timestamp) -> Bool {
        let precision = [1_000_000, 1_000].first { microseconds % $0 == 0 || other.microseconds % $0 == 0 } ?? 1
        return abs(microseconds - other.microseconds) < precision
    }
}
