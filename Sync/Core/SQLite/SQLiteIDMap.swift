package import StrataStorage
package import StrataSyncCore

// Maps an earlier id to the record's current id. An id changes when a new record is sent, or when a deleted record is
// added again.

extension SQLiteOutbox {
    func mapLocalID(_ localID: String, to record: RecordIdentity, in collection: CollectionName) throws {
        try account.run(
            "REPLACE INTO local_ids VALUES (?, ?, ?, ?)",
            [.text(localID), .text(record.id), .text(collection.plural), .integer(record.createdAt?.microseconds)])
    }

    func savedRecord(for localID: String) throws -> RecordIdentity? {
        try account.read { database in
            try database.row("SELECT id, created_at FROM local_ids WHERE local_id = ?", [.text(localID)])?.identity(
                0, 1)
        }
    }

    func wasCreatedHere(_ id: String, in collection: CollectionName) throws -> Bool {
        try account.read { database in
            try database.row(
                "SELECT 1 FROM local_ids WHERE id = ? AND collection = ?", [.text(id), .text(collection.plural)]) != nil
        }
    }

    /// The old record's creation time is part of the primary key, which cannot be NULL, so 0 stands for an unknown
    /// time.
    func saveSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName) throws {
        try account.run(
            "REPLACE INTO successors VALUES (?, ?, ?, ?, ?)",
            [
                .text(collection.plural), .text(old.id), .integer(old.createdAt?.microseconds ?? 0), .text(new.id),
                .integer(new.createdAt?.microseconds),
            ])
    }

    func successors(of id: String, in collection: CollectionName) throws -> [Successor] {
        let sql = """
            SELECT nullif(created_at, 0), new_id, new_created_at FROM successors WHERE collection = ? AND id = ?
            ORDER BY created_at
            """
        return try account.read { database in
            try database.query(sql, [.text(collection.plural), .text(id)]).map {
                Successor(oldCreatedAt: $0.timestamp(0), new: $0.identity(1, 2))
            }
        }
    }
}

extension Rows {
    func timestamp(_ column: Int32) -> Timestamp? { isNull(column) ? nil : Timestamp(microseconds: integer(column)) }

    package func identity(_ id: Int32, _ createdAt: Int32) -> RecordIdentity {
        RecordIdentity(text(id), createdAt: timestamp(createdAt))
    }
}
