/// Reads everything that one account has on this device: the stored copies and the outbox. It makes no requests.
package struct LocalStore: Sendable {
    package let collections: [LocalCollection]
    package let outbox: any Outbox

    package func collection(_ name: CollectionName) throws -> LocalCollection {
        guard let found = collections.first(where: { $0.schema.name == name }) else {
            throw SyncError.noCollection(name.plural)
        }
        return found
    }

    /// Whether the entry waits for the user to decide about it.
    package func isParked(_ entry: OutboxEntry) -> Bool {
        entry.isParked(given: collections.first { $0.schema.name == entry.collection }?.guarantees ?? [])
    }

    // MARK: References

    /// The collections that this collection refers to.
    package func targets(of collection: LocalCollection) -> [LocalCollection] {
        collections.filter { other in collection.schema.fields.contains { $0.target == other.schema.name } }
    }

    /// The collections that refer to this collection.
    package func referrers(to collection: LocalCollection) -> [LocalCollection] {
        collections.filter { $0.schema.fields.contains { $0.target == collection.schema.name } }
    }

    /// Visits each reference to a record of this collection, including the references in unsent writes.
    func forEachReference(to collection: LocalCollection, _ body: (_ id: String, _ referrer: RecordKey) -> Void) throws
    {
        for other in referrers(to: collection) {
            try other.copy.forEachRecord(of: RecordQuery(pageSize: nil)) { record in
                for key in record.fields.referencedKeys where key.collection == collection.schema.name {
                    body(try outbox.currentID(for: key.id), record.key)
                }
            }
        }
    }

    /// The ids that something would still refer to if all of these records were deleted.
    package func idsInUse(among ids: [String], of collection: LocalCollection) throws -> Set<String> {
        let going = Set(ids)
        guard !going.isEmpty else { return [] }
        var inUse: [String] = []
        var parents: [String: [String]] = [:]
        try forEachReference(to: collection) { id, referrer in
            guard going.contains(id) else { return }
            let goesToo = referrer.collection == collection.schema.name && going.contains(referrer.id)
            if goesToo { parents[referrer.id, default: []].append(id) } else { inUse.append(id) }
        }
        // If a record stays, the records that it refers to must stay too.
        var staying: Set<String> = []
        while let id = inUse.popLast() {
            if staying.insert(id).inserted { inUse += parents[id] ?? [] }
        }
        return staying
    }

    /// The write with each reference to a lost record changed to that record's successor.
    package func followingSuccessors(_ old: Write) throws -> Write {
        var write = old
        for (field, target, id) in old.writtenReferences {
            let latest = try collection(target).latest(old.referent(id, in: target))
            write.remember(latest, in: target)
            write.mine?.replaceReference(id, with: latest.id, in: field)
        }
        return write
    }

    // MARK: Unknown creates

    /// Whether the entry is a create that may have been saved, and that cannot be sent again safely.
    package func isDoubtfulCreate(_ entry: OutboxEntry) -> Bool {
        entry.state == .unknown && isParked(entry) && entry.write.schemaMismatch == nil
    }

    /// Whether this record exists, and was made by a create from this device that has been confirmed.
    func belongsToAnEarlierCreate(_ key: RecordKey) throws -> Bool {
        try collection(key.collection).copy.confirmedRecord(withID: key.id) != nil
            && outbox.wasCreatedHere(key.id, in: key.collection)
    }

    /// The records that a doubtful create may have made, for the user to choose from. Exact matches come first, and then
    /// the newest records. A match has the same required fields, reached the copy after the create was sent, and was not
    /// made by another write from this device.
    package func likelyMatches(for entry: OutboxEntry) throws -> [AnyRecord] {
        guard isDoubtfulCreate(entry) else { return [] }
        let mine = entry.write.base.fields
        let newer = try collection(entry.collection).copy.confirmedRecords(firstStoredAfterSending: entry)
        let alike = newer.filter { record in
            let differing = record.fields.fields(differingFrom: mine)
            guard let creation = record.creation else { return differing.isEmpty }
            // An old record can reach an incomplete copy late. Both of these times come from the server's clock.
            let isNew = entry.write.notes.newestKnown.map { creation > $0 } ?? true
            return isNew && !differing.contains(where: \.isRequired)
        }
        let unclaimed = try alike.reversed().filter { try !outbox.wasCreatedHere($0.id, in: entry.collection) }
        let isExact = { (record: AnyRecord) in record.fields.fields(differingFrom: mine).isEmpty }
        return Array((unclaimed.filter(isExact) + unclaimed.filter { !isExact($0) }).prefix(5))
    }
}
