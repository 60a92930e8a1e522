import Domain
import Infrastructure

// The writes that the server has not confirmed.
extension SQLiteItemStore {
    func enqueue(_ write: Write, key: String) throws(AppError) -> OutboxEntry {
        try self.write { database throws(StorageError) in
            try database.run(
                "INSERT INTO outbox (item_id, key, write, state) VALUES (?, ?, ?, 'queued')",
                [.text(write.itemID.description), .text(key), try OutboxRow.value(of: write, in: database)])
            let entry = OutboxEntry(number: database.lastRowID, write: write, key: key, state: .queued)
            try database.redraw(write.itemID)
            return entry
        }
    }

    func update(_ entry: OutboxEntry) throws(AppError) {
        try write { database throws(StorageError) in
            // Between these two states an entry shows the same, so nothing needs redrawing.
            let stored = try OutboxRow.value(of: entry.write, in: database)
            let state = try OutboxRow.values(of: entry.state, in: database)
            if entry.state == .queued || entry.state == .unknown {
                let sql = "UPDATE outbox SET state = ? WHERE number = ? AND key = ? AND write = ? AND detail IS NULL"
                if try database.run(sql, [state[0], .integer(entry.number), .text(entry.key), stored]) == 1 { return }
            }
            guard let before = try database.itemID(ofEntry: entry.number) else { return }
            let id = entry.write.itemID
            try database.run(
                "UPDATE outbox SET item_id = ?, key = ?, write = ?, state = ?, detail = ? WHERE number = ?",
                [.text(id.description), .text(entry.key), stored] + state + [.integer(entry.number)])
            if before != id { try database.redraw(before) }
            try database.redraw(id)
        }
    }

    func removeEntry(_ number: Int) throws(AppError) {
        try write { database throws(StorageError) in
            guard let id = try database.itemID(ofEntry: number) else { return }
            try database.run("DELETE FROM outbox WHERE number = ?", [.integer(number)])
            try database.redraw(id)
        }
    }

    func entries(from number: Int, limit: Int) throws(AppError) -> [OutboxEntry] {
        try read { database throws(StorageError) in
            try database.entries(where: "number >= ? ORDER BY number LIMIT ?", [.integer(number), .integer(limit)])
        }
    }

    func entries(for id: ItemID) throws(AppError) -> [OutboxEntry] {
        try read { database throws(StorageError) in
            try database.entries(where: "item_id = ? ORDER BY number", [.text(id.description)])
        }
    }

    func unsentCount() throws(AppError) -> Int {
        try read { database throws(StorageError) in try database.unsentCount() }
    }

    func importedEntries(digest: String) throws(AppError) -> ClosedRange<Int>? {
        try read { database throws(StorageError) in
            try database.row("SELECT first_entry, last_entry FROM imports WHERE digest = ?", [.text(digest)])
                .map { $0.integer(0)...max($0.integer(0), $0.integer(1)) }
        }
    }

    func recordImport(digest: String, entries: ClosedRange<Int>) throws(AppError) {
        _ = try write { database throws(StorageError) in
            try database.run(
                "INSERT OR REPLACE INTO imports VALUES (?, ?, ?)",
                [.text(digest), .integer(entries.lowerBound), .integer(entries.upperBound)])
        }
    }
}

extension Database {
    func unsentCount() throws(StorageError) -> Int { try row("SELECT count(*) FROM outbox")?.integer(0) ?? 0 }

    func entries(where condition: String, _ arguments: [SQLValue]) throws(StorageError) -> [OutboxEntry] {
        try query("SELECT \(OutboxRow.columns) FROM outbox WHERE \(condition)", arguments).map {
            row throws(StorageError) in
            try OutboxRow.entry(from: row, in: self)
        }
    }

    fileprivate func itemID(ofEntry number: Int) throws(StorageError) -> ItemID? {
        try row("SELECT item_id FROM outbox WHERE number = ?", [.integer(number)]).map { ItemID($0.text(0)) }
    }
}
