import EngineDomain
import StrataDomain
import StrataInfrastructure

// Which record an earlier id stands for: one that was made here, or one that was added again.

extension SQLiteOutbox {
    func noteSaved(_ localID: String, as record: RecordIdentity, in collection: CollectionName) throws(AppError) {
        try run(
            "REPLACE INTO local_ids VALUES (?, ?, ?, ?)",
            [.text(localID), .text(record.id), .text(collection.plural), .integer(record.createdAt?.microseconds)])
    }

    func savedRecord(for localID: String) throws(AppError) -> RecordIdentity? {
        try account.read { database throws(StorageError) in
            try database.row("SELECT id, created_at FROM local_ids WHERE local_id = ?", [.text(localID)])?.identity(
                0, 1)
        }
    }

    func wasCreatedHere(_ id: String, in collection: CollectionName) throws(AppError) -> Bool {
        try account.read { database throws(StorageError) in
            try database.row(
                "SELECT 1 FROM local_ids WHERE id = ? AND collection = ?", [.text(id), .text(collection.plural)]) != nil
        }
    }

    /// The old record's time is part of the key, which cannot be NULL, so 0 stands for one that is not known.
    func noteSuccessor(_ new: RecordIdentity, of old: RecordIdentity, in collection: CollectionName) throws(AppError) {
        try run(
            "REPLACE INTO successors VALUES (?, ?, ?, ?, ?)",
            [
                .text(collection.plural), .text(old.id), .integer(old.createdAt?.microseconds ?? 0), .text(new.id),
                .integer(new.createdAt?.microseconds),
            ])
    }

    func successors(of id: String, in collection: CollectionName) throws(AppError) -> [Successor] {
        let sql = """
            SELECT nullif(created_at, 0), new_id, new_created_at FROM successors WHERE collection = ? AND id = ?
            ORDER BY created_at
            """
        return try account.read { database throws(StorageError) in
            try database.query(sql, [.text(collection.plural), .text(id)]).map {
                Successor(oldCreatedAt: $0.timestamp(0), new: $0.identity(1, 2))
            }
        }
    }
}

extension Rows {
    func timestamp(_ column: Int32) -> Timestamp? { isNull(column) ? nil : Timestamp(microseconds: integer(column)) }

    func identity(_ id: Int32, _ createdAt: Int32) -> RecordIdentity {
        RecordIdentity(text(id), createdAt: timestamp(createdAt))
    }
}
