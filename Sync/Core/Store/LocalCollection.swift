/// Reads one collection on this device. It makes no requests.
package struct LocalCollection: Sendable {
    package let schema: Schema
    package let guarantees: ServerGuarantees
    package let copy: any StoredCopy
    package let outbox: any Outbox

    /// The server's record. Nil if it is gone, or if another record has its id now.
    package func confirmedRecord(_ identity: RecordIdentity) throws -> AnyRecord? {
        try copy.confirmedRecord(withID: identity.id).flatMap { identity.matches($0) ? $0 : nil }
    }

    /// As `confirmedRecord`, with the unsent writes applied.
    package func visibleRecord(_ identity: RecordIdentity) throws -> AnyRecord? {
        if let other = try copy.confirmedRecord(withID: identity.id), !identity.matches(other) { return nil }
        return try copy.record(withID: identity.id)
    }

    /// Follows a record's successors. A record that was deleted and then added again has had several ids.
    /// - Returns: The record that exists now, or else the last one that existed.
    package func latest(_ identity: RecordIdentity) throws -> RecordIdentity {
        var identity = try outbox.current(identity)
        var seen: Set<RecordIdentity> = []
        while let next = try outbox.successors(of: identity.id, in: schema.name).last(where: {
            identity.fits(creationTime: $0.oldCreatedAt)
        }),
            seen.insert(identity).inserted, try confirmedRecord(identity) == nil
        { identity = try outbox.current(next.new) }
        return identity
    }
}
