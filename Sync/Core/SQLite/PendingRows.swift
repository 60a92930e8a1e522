import StrataStorage
import StrataSyncCore

// A record with unsent writes has a pending row: the server's record with those writes applied.
extension RecordTable {
    func visibleRecord(_ id: String, in database: Database) throws(StorageError) -> AnyRecord? {
        try database.row(select + " WHERE id = ? AND NOT hidden", [.text(id)]).map(record)
    }

    func hasUnsentWrites(to id: String, in database: Database) throws(StorageError) -> Bool {
        try database.row("SELECT 1 FROM outbox WHERE record_id = ? AND collection = ?", [.text(id), collection]) != nil
    }

    /// Applies the newest entry to the pending row, without reading the record's earlier entries.
    func addToPendingRow(_ entry: OutboxEntry, in database: Database) throws(StorageError) {
        let id = entry.write.base.id
        guard entry.write.isEdit, let pending = try visibleRecord(id, in: database), pending.isPending,
            entry.write.base.identity.matches(pending), let shown = OutboxEntry.overlay([entry], on: pending)
        else { return try rebuildPendingRow(id, in: database) }
        try database.run(deletePending, [.text(id)])
        try database.run(insert, row(for: shown))
        markChanged()
    }

    /// Rebuilds a record's pending row from the server's row and the outbox.
    func rebuildPendingRow(_ id: String, in database: Database) throws(StorageError) {
        let hasUnsent = try hasUnsentWrites(to: id, in: database)
        try database.run(deletePending, [.text(id)])
        try draw(id, with: hasUnsent ? try entriesThatShow(for: id, in: database) : [], in: database)
    }

    /// Only the first entry, and the last entry of each shape (see `OutboxRow.shape`), affect what the user sees.
    /// Reading only those keeps a record with hundreds of edits fast.
    private func entriesThatShow(for id: String, in database: Database) throws(StorageError) -> [OutboxEntry] {
        let own = "FROM outbox WHERE record_id = ?1 AND collection = ?2"
        let all = "SELECT \(OutboxRow.columns) \(own)"
        let few =
            "number IN (SELECT min(number) \(own) UNION SELECT max(number) \(own) GROUP BY coalesce(shape, number))"
        let found = try entries(
            "SELECT \(OutboxRow.columns) FROM outbox WHERE \(few) ORDER BY number", [.text(id), collection],
            in: database)
        // An entry that follows a delete restores all of the record's fields, so in that case read every entry.
        guard found.dropLast().contains(where: \.write.isDelete) else { return found }
        return try entries(all + " ORDER BY number", [.text(id), collection], in: database)
    }

    /// Writes the pending row. The record must not have one yet.
    func draw(_ id: String, with unsent: [OutboxEntry], in database: Database) throws(StorageError) {
        let confirmed = try confirmedRecord(id, in: database)
        let shown = OutboxEntry.overlay(unsent, on: confirmed)
        if confirmed != nil { try database.run(hideConfirmed, [.flag(shown?.isPending ?? true), .text(id)]) }
        if let shown, shown.isPending { try database.run(insert, row(for: shown)) }
        markChanged()
    }

    func entries(_ sql: String, _ arguments: [SQLValue], in database: Database) throws(StorageError) -> [OutboxEntry] {
        try database.query(sql, arguments).map { row throws(StorageError) in
            try OutboxRow.entry(from: row, schema: schema, in: database)
        }
    }
}
