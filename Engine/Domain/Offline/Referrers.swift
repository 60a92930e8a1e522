public import StrataDomain

extension Capability {
    /// The server refuses to delete a record while another refers to it. Without this, the engine checks first.
    public static let protectedReferences = Capability.named("protected references")
}

// Finding the records that refer to others, as the user sees them.
extension SyncEngine {
    /// Those of these records that something would still refer to, if they were all deleted.
    package func idsInUse(among ids: [String], of collection: SyncedCollection) throws(AppError) -> Set<String> {
        let going = Set(ids)
        guard !going.isEmpty else { return [] }
        var inUse: [String] = []
        var parents: [String: [String]] = [:]
        try forEachReference(to: collection) { id, referrer in
            guard going.contains(id) else { return }
            let goesToo = referrer.collection == collection.schema.name && going.contains(referrer.id)
            if goesToo { parents[referrer.id, default: []].append(id) } else { inUse.append(id) }
        }
        // A record that stays keeps those that it refers to.
        var staying: Set<String> = []
        while let id = inUse.popLast() {
            if staying.insert(id).inserted { inUse += parents[id] ?? [] }
        }
        return staying
    }

    /// The records that refer to each id of a collection, after a sync of any referring collection that is not `fresh`.
    /// Empty where the server protects references itself.
    package func latestReferrers(in name: CollectionName, fresh: Set<CollectionName>) async throws(AppError) -> [String:
        [RecordKey]]
    {
        let collection = try collection(name.plural)
        guard !collection.server.capabilities.contains(.protectedReferences) else { return [:] }
        let outdated = referrers(to: collection).filter { !fresh.contains($0.schema.name) }
        if let failure = await refreshCopies(of: outdated).failure, failure != .forbidden { throw failure }
        var found: [String: [RecordKey]] = [:]
        try forEachReference(to: collection) { id, referrer in found[id, default: []].append(referrer) }
        return found
    }

    /// A delete with a note of the records that refer to its target now, which the user has been warned about.
    package func withReferrersSeen(_ delete: Write) throws(AppError) -> Write {
        let collection = try collection(delete.base.schema.name.plural)
        guard delete.isDelete, !collection.server.capabilities.contains(.protectedReferences) else { return delete }
        var delete = delete
        let target = try outbox.currentID(for: delete.base.id)
        try forEachReference(to: collection) { id, referrer in
            if id == target { delete.notes.referrers[referrer.collection.plural, default: []].append(referrer.id) }
        }
        return delete
    }

    /// The records that `withReferrersSeen` noted, under their current ids.
    package func referrersSeen(by delete: Write) throws(AppError) -> Set<RecordKey> {
        let keys = collections.map(\.schema.name).flatMap { name in
            (delete.notes.referrers[name.plural] ?? []).map { RecordKey($0, in: name) }
        }
        return Set(try keys.map(outbox.currentKey))
    }

    private func forEachReference(
        to collection: SyncedCollection, _ body: (_ id: String, _ referrer: RecordKey) -> Void
    ) throws(AppError) {
        for other in referrers(to: collection) {
            try other.copy.forEachRecord(of: RecordQuery(pageSize: nil)) { record throws(AppError) in
                for key in record.fields.referencedKeys where key.collection == collection.schema.name {
                    body(try outbox.currentID(for: key.id), record.key)
                }
            }
        }
    }
}
