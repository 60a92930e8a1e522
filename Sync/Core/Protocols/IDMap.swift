/// A record that has replaced another one, for example because the other one was deleted and then added again.
package struct Successor: Equatable, Sendable {
    /// When the old record was created, if that is known.
    package let oldCreatedAt: Timestamp?
    /// Its id may still be a local id.
    package let new: RecordIdentity

    package init(oldCreatedAt: Timestamp?, new: RecordIdentity) {
        self.oldCreatedAt = oldCreatedAt
        self.new = new
    }
}

/// Says which record an earlier id means now.
package protocol IDMap: Sendable {
    /// Stores the server's identity for a record that was created on this device.
    func mapLocalID(_ localID: String, to record: RecordIdentity, in collection: CollectionName) throws
    /// - Returns: Nil until the record with this local id has been saved.
    func savedRecord(for localID: String) throws -> RecordIdentity?
    /// - Returns: Whether the server gave this id to a record that was created on this device.
    func wasCreatedHere(_ id: String, in collection: CollectionName) throws -> Bool

    func saveSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName) throws
    /// - Returns: The successor of each record that has had this id, oldest first.
    func successors(of id: String, in collection: CollectionName) throws -> [Successor]
}

// Each of these replaces the local id of a record that has been saved with the server's id. Other ids stay as they are.
extension IDMap {
    package func current(_ record: RecordIdentity) throws -> RecordIdentity {
        record.id.hasPrefix(AnyRecord.localPrefix) ? try savedRecord(for: record.id) ?? record : record
    }

    package func currentID(for id: String) throws -> String { try current(RecordIdentity(id)).id }

    func currentKey(for key: RecordKey) throws -> RecordKey {
        RecordKey(try currentID(for: key.id), in: key.collection)
    }

    /// The records that a write refers to, and those that its record referred to before the write.
    func referencedKeys(in write: Write) throws -> Set<RecordKey> {
        Set(try (write.base.fields.referencedKeys + (write.mine?.referencedKeys ?? [])).map(currentKey))
    }

    package func withCurrentIDs(_ old: Write) throws -> Write {
        var write = old
        for (field, target, id) in old.base.fields.references {
            let referent = try current(RecordIdentity(id))
            write.remember(referent, in: target)
            write.base.fields.replaceReference(id, with: referent.id, in: field)
        }
        for (field, target, id) in old.mine?.references ?? [] {
            let referent = try current(RecordIdentity(id))
            write.remember(referent, in: target)
            write.mine?.replaceReference(id, with: referent.id, in: field)
        }
        guard !write.isCreate, case let saved = try current(write.base.identity), saved.id != write.base.id else {
            return write
        }
        write.base.id = saved.id
        if let createdAt = saved.createdAt {
            write.base.createdAt = createdAt
            write.base.version = max(write.base.version, 1)
        }
        return write
    }

    package func withCurrentIDs(_ query: RecordQuery) throws -> RecordQuery {
        var query = query
        for (index, filter) in query.filters.enumerated() where filter.field.target != nil {
            if let id = filter.value.text { query.filters[index].value = .text(try currentID(for: id)) }
            query.filters[index].alternatives = try filter.alternatives.compactMap(\.text).map(currentID).map(
                FieldValue.text)
        }
        return query
    }
}
