import Domain
import Infrastructure

// What the server has said.
extension SQLiteItemStore {
    func copyState() throws(AppError) -> CopyState {
        try read { database throws(StorageError) in
            guard let row = try database.row("SELECT cursor, complete, as_of FROM copy") else {
                throw StorageError(.damaged, path: database.path)
            }
            let asOf = row.isNull(2) ? nil : Timestamp(microseconds: row.integer(2))
            return CopyState(cursor: row.optionalText(0), isComplete: row.integer(1) != 0, asOf: asOf)
        }
    }

    func setCopyState(_ state: CopyState) throws(AppError) {
        _ = try write { database throws(StorageError) in
            try database.run(
                "UPDATE copy SET cursor = ?, complete = ?, as_of = ?",
                [.text(state.cursor), .flag(state.isComplete), .integer(state.asOf?.microseconds)])
        }
    }

    func apply(_ changes: [Change]) throws(AppError) {
        try write { database throws(StorageError) in
            for change in changes { try database.apply(change) }
        }
    }

    func overwrite(_ change: Change) throws(AppError) {
        try write { database throws(StorageError) in
            let id = [SQLValue.text(change.id.description)]
            try database.run("DELETE FROM rechecks WHERE id = ?", id)
            if change.item != nil { try database.run("DELETE FROM deletions WHERE id = ?", id) }
            try database.apply(change, isLatest: true)
        }
    }

    func rechecks() throws(AppError) -> [Recheck] {
        try read { database throws(StorageError) in
            try database.query("SELECT id, unreadable_field FROM rechecks ORDER BY id").map {
                Recheck(id: ItemID($0.text(0)), unreadableField: $0.optionalText(1))
            }
        }
    }

    func add(_ rechecks: [Recheck]) throws(AppError) {
        try write { database throws(StorageError) in
            for recheck in rechecks { try database.add(recheck) }
        }
    }

    func confirmedCount() throws(AppError) -> Int {
        let sql = """
            SELECT (SELECT count(*) FROM items WHERE NOT pending) + count(*) FROM rechecks WHERE unreadable_field NOT NULL
            AND NOT EXISTS (SELECT 1 FROM items WHERE items.id = rechecks.id AND pending = 0)
            """
        return try read { database throws(StorageError) in try database.row(sql)?.integer(0) ?? 0 }
    }

    func newestConfirmedItem() throws(AppError) -> Item? {
        try read { database throws(StorageError) in
            let sql = "SELECT \(ItemRow.columns) FROM items WHERE NOT pending ORDER BY updated_at DESC LIMIT 1"
            guard let row = try database.row(sql) else { return nil }
            return try ItemRow.item(from: row, in: database)
        }
    }

    /// How rows that tie are ordered.
    var orderOfIDs: String { hasNumberIDs ? "CAST(id AS INTEGER), id" : "id" }

    func confirmedItem(withID id: ItemID) throws(AppError) -> Item? {
        try read { database throws(StorageError) in try database.confirmedItem(id) }
    }

    func forEachConfirmedItem(_ body: (Item) throws(AppError) -> Void) throws(AppError) {
        try withDatabase { database throws(AppError) in
            let rows = try storing { () throws(StorageError) in
                try database.query(
                    "SELECT \(ItemRow.columns) FROM items WHERE NOT pending ORDER BY created_at, \(orderOfIDs)")
            }
            func next() throws(StorageError) -> Item? { try rows.next() ? ItemRow.item(from: rows, in: database) : nil }
            while let item = try storing(next) { try body(item) }
        }
    }

    func forgetCopy() throws(AppError) {
        try write { database throws(StorageError) in
            try database.execute(
                """
                DELETE FROM items WHERE NOT pending; DELETE FROM deletions; DELETE FROM rechecks;
                UPDATE copy SET cursor = NULL, complete = 0, as_of = NULL
                """)
        }
    }
}

extension Database {
    private static let selectConfirmed = "SELECT \(ItemRow.columns) FROM items WHERE id = ? AND pending = 0"

    func confirmedItem(_ id: ItemID) throws(StorageError) -> Item? {
        guard let row = try row(Self.selectConfirmed, [.text(id.description)]) else { return nil }
        return try ItemRow.item(from: row, in: self)
    }

    fileprivate func add(_ recheck: Recheck) throws(StorageError) {
        try run(
            "INSERT INTO rechecks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET unreadable_field = coalesce(?2, unreadable_field)",
            [.text(recheck.id.description), .text(recheck.unreadableField)])
    }

    fileprivate func apply(_ change: Change, isLatest: Bool = false) throws(StorageError) {
        let id = [SQLValue.text(change.id.description)]
        let known = try confirmedItem(change.id)
        if let item = change.item {
            if known == item { return }
            let isDeleted = try row("SELECT 1 FROM deletions WHERE id = ?", id) != nil
            let contradicts = isDeleted || known.map(item.contradicts) == true
            if contradicts, !isLatest { return try add(Recheck(id: item.id)) }
        } else {
            try run("INSERT OR IGNORE INTO deletions VALUES (?)", id)
        }
        if known != nil { try run("DELETE FROM items WHERE id = ? AND pending = 0", id) }
        if let item = change.item { try run(ItemRow.insert, ItemRow.values(of: item, isHidden: false)) }
        if try row("SELECT 1 FROM outbox WHERE item_id = ?", id) != nil { try redraw(change.id) }
    }
}
