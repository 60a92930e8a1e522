/// Stops a delete if another record has come to refer to its target since the delete was queued. Some servers would
/// carry out the delete, and then clear the reference or delete the referring record too.
struct DeleteGuard: Sendable {
    private let store: LocalStore
    private let puller: Puller
    /// For each collection that has been prepared, the records that refer to each of its ids.
    private var referrers: [CollectionName: Result<[String: [RecordKey]], SyncError>] = [:]

    init(store: LocalStore, puller: Puller) {
        self.store = store
        self.puller = puller
    }

    /// Updates and reads the referring collections. This happens once in each run.
    mutating func prepare(for entries: [OutboxEntry], fresh: Set<CollectionName>) async {
        for entry in entries where entry.write.isDelete && referrers[entry.collection] == nil {
            referrers[entry.collection] = await Result(of: { [self] in
                try await latestReferrers(in: entry.collection, fresh: fresh)
            })
        }
    }

    private func latestReferrers(in name: CollectionName, fresh: Set<CollectionName>) async throws -> [String:
        [RecordKey]]
    {
        let collection = try store.collection(name)
        guard !collection.guarantees.contains(.protectedReferences) else { return [:] }
        let outdated = store.referrers(to: collection).filter { !fresh.contains($0.schema.name) }
        if let failure = await puller.refresh(outdated).failure, failure != .forbidden { throw failure }
        var found: [String: [RecordKey]] = [:]
        try store.forEachReference(to: collection) { id, referrer in found[id, default: []].append(referrer) }
        return found
    }

    /// - Returns: How the attempt ends without the write being sent. Nil if the write may be sent.
    func check(_ entry: OutboxEntry) async -> Attempt? {
        let target = entry.write.base
        do {
            guard entry.write.isDelete, let candidates = try referrers[entry.collection]?.get()[target.id] else {
                return nil
            }
            let accepted = try acceptedReferrers(of: entry.write)
            guard
                try candidates.contains(where: {
                    try !accepted.contains(store.outbox.currentKey(for: $0)) && refers($0, to: target)
                })
            else { return nil }
            // An earlier attempt may have deleted the record already.
            if entry.state == .unknown, try await puller.fetcher(for: entry.collection).fetch(target.id) == nil {
                return nil
            }
            return .rejected(.inUse(title: target.title))
        } catch { return .notSent(SyncError(error)) }
    }

    /// The records that `OutboxWriter.acceptingReferrers` has listed, under their current ids.
    private func acceptedReferrers(of delete: Write) throws -> Set<RecordKey> {
        let keys = store.collections.map(\.schema.name).flatMap { name in
            (delete.notes.referrers[name.plural] ?? []).map { RecordKey($0, in: name) }
        }
        return Set(try keys.map(store.outbox.currentKey))
    }

    /// The user's own writes may have removed the reference since `prepare`.
    private func refers(_ key: RecordKey, to target: AnyRecord) throws -> Bool {
        let record = try store.collection(key.collection).copy.record(withID: store.outbox.currentID(for: key.id))
        return try record?.fields.referencedKeys.map(store.outbox.currentKey).contains(target.key) == true
    }
}
