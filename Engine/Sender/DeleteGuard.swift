import EngineDomain
import StrataDomain

/// Stops a delete if a record has come to refer to its target since the user asked for it. Some servers would go ahead,
/// and strip the reference or delete the referring record too.
struct DeleteGuard: Sendable {
    private let engine: SyncEngine
    /// For each collection that has been looked at, the records that refer to each of its ids.
    private var referrers: [CollectionName: Result<[String: [RecordKey]], AppError>] = [:]

    init(_ engine: SyncEngine) { self.engine = engine }

    /// Reads the referring collections, once for each run.
    mutating func prepare(for entries: [OutboxEntry], fresh: Set<CollectionName>) async {
        for entry in entries where entry.write.isDelete && referrers[entry.collection] == nil {
            referrers[entry.collection] = await capture { [engine] () async throws(AppError) in
                try await engine.latestReferrers(in: entry.collection, fresh: fresh)
            }
        }
    }

    /// How the attempt ends without being sent. Nil if the entry may go.
    func check(_ entry: OutboxEntry) async -> Attempt? {
        let target = entry.write.base
        do throws(AppError) {
            guard entry.write.isDelete, let candidates = try referrers[entry.collection]?.get()[target.id] else {
                return nil
            }
            let seen = try engine.referrersSeen(by: entry.write)
            for key in candidates
            where try !seen.contains(engine.outbox.currentKey(for: key)) {
                guard try refers(key, to: target) else { continue }
                // An earlier attempt may have deleted the record already.
                if entry.state == .unknown,
                    try await engine.collection(entry.collection.plural).reread(target.id) == nil
                {
                    return nil
                }
                return .rejected(.conflict(.inUse(title: target.title)))
            }
            return nil
        } catch { return .notSent(error) }
    }

    /// The user's own writes may have removed a reference since `prepare`.
    private func refers(_ key: RecordKey, to target: AnyRecord) throws(AppError) -> Bool {
        let record = try engine.collection(key.collection.plural).copy.record(
            withID: engine.outbox.currentID(for: key.id))
        return try record?.fields.referencedKeys.map(engine.outbox.currentKey).contains(target.key) == true
    }
}
