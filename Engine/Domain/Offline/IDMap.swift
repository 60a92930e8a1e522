public import StrataDomain

/// A record that has taken the place of one that is gone, or is another server's.
public struct Successor: Equatable, Sendable {
    /// When the old one was created, if that is known.
    public let oldCreatedAt: Timestamp?
    /// The record that took its place. Its id may still be a local one.
    public let new: RecordIdentity

    /// The outbox makes one for `IDMap.successors`.
    public init(oldCreatedAt: Timestamp?, new: RecordIdentity) {
        self.oldCreatedAt = oldCreatedAt
        self.new = new
    }
}

/// Which record an earlier id stands for now. Each method throws as `Outbox`'s do.
public protocol IDMap: Sendable {
    func noteSaved(_ localID: String, as record: RecordIdentity, in collection: CollectionName) throws(AppError)
    /// - Returns: The server's record for one that was made here under this id, once it has been sent.
    func savedRecord(for localID: String) throws(AppError) -> RecordIdentity?
    /// - Returns: Whether the server gave this id to a record that was made here.
    func wasCreatedHere(_ id: String, in collection: CollectionName) throws(AppError) -> Bool

    func noteSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName) throws(AppError)
    /// - Returns: One for each record that has had this id and has been replaced, the oldest first.
    func successors(of id: String, in collection: CollectionName) throws(AppError) -> [Successor]
}

extension IDMap {
    /// The server's record in place of a local id that has been sent. Any other is returned as it is.
    public func current(_ record: RecordIdentity) throws(AppError) -> RecordIdentity {
        record.id.hasPrefix(AnyRecord.localPrefix) ? try savedRecord(for: record.id) ?? record : record
    }

    /// As `current`, for a bare id.
    public func currentID(for id: String) throws(AppError) -> String { try current(RecordIdentity(id)).id }

    /// As `current`, for a key.
    package func currentKey(for key: RecordKey) throws(AppError) -> RecordKey {
        RecordKey(try currentID(for: key.id), in: key.collection)
    }

    /// The write with the server's id in place of each local one that has been sent since.
    public func withCurrentIDs(_ old: Write) throws(AppError) -> Write {
        var write = old
        for (field, target, id) in old.base.fields.references {
            let current = try write.noteReferent(current(RecordIdentity(id)), in: target)
            write.base.fields.replaceReference(id, with: current, in: field)
        }
        for (field, target, id) in old.mine?.references ?? [] {
            let current = try write.noteReferent(current(RecordIdentity(id)), in: target)
            write.mine?.replaceReference(id, with: current, in: field)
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

    /// The query with the server's id in place of each local one in its filters that has been sent since.
    public func withCurrentIDs(_ query: RecordQuery) throws(AppError) -> RecordQuery {
        var query = query
        for (index, filter) in query.filters.enumerated() where filter.field.target != nil {
            if let id = filter.value.text { query.filters[index].value = .text(try currentID(for: id)) }
            query.filters[index].alternatives = try filter.alternatives.compactMap(\.text).map(currentID).map(
                FieldValue.text)
        }
        return query
    }
}

extension Write {
    /// Remembers which record a reference means, and returns its id.
    @discardableResult
    mutating func noteReferent(_ referent: RecordIdentity, in collection: CollectionName) -> String {
        if let createdAt = referent.createdAt {
            notes.referents[Self.referentKey(referent.id, in: collection)] = createdAt
        }
        return referent.id
    }
}
