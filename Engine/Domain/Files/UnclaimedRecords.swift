/// The records that no row of a backup corresponds to. Another machine may have restored the backup already. So a row
/// whose record is gone counts as restored if one of these records has the same values. Each record can match only one
/// row.
struct UnclaimedRecords {
    private var identities: [String: RecordIdentity] = [:]
    /// The records' ids, by the checksum of their values.
    private var ids: [Int: [String]] = [:]

    /// - Parameter claimed: The ids of the records that have a row of their own.
    init(in collection: LocalCollection, claimed: Set<String>) throws {
        try collection.copy.forEachRecord(of: RecordQuery(pageSize: nil)) { record in
            guard !claimed.contains(record.id) else { return }
            identities[record.id] = record.identity
            ids[Self.checksum(of: record.fields), default: []].append(record.id)
        }
    }

    /// Whether this unclaimed record may have been created at or after `time`. True if either time is unknown.
    func isCreated(_ id: String, since time: Timestamp?) -> Bool {
        guard let identity = identities[id] else { return false }
        guard let createdAt = identity.createdAt, let time else { return true }
        return createdAt >= time
    }

    mutating func claimTwin(with values: FieldValues, createdSince time: Timestamp?) -> RecordIdentity? {
        let checksum = Self.checksum(of: values)
        // Search from the end, where removing an array element is cheapest.
        guard let place = ids[checksum]?.lastIndex(where: { isCreated($0, since: time) }),
            let id = ids[checksum]?.remove(at: place)
        else { return nil }
        return identities.removeValue(forKey: id)
    }

    mutating func claim(_ id: String) { identities[id] = nil }

    private static func checksum(of values: FieldValues) -> Int {
        values.schema.editableFields.map(values.text).checksum
    }
}
