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

    func forgetDeletion(of id: ItemID) throws(AppError) {
        _ = try write { database throws(StorageError) in
            try database.run("DELETE FROM deletions WHERE id = ?", [.text(id.description)])
        }
    }

    func confirmedItem(withID id: ItemID) throws(AppError) -> Item? {
        try read { database throws(StorageError) in try database.confirmedItem(id) }
    }

    func forEachConfirmedItem(_ body: (Item) throws(AppError) -> Void) throws(AppError) {
        try withDatabase { database throws(AppError) in
            let rows = try storing { () throws(StorageError) in
                try database.query("SELECT \(ItemRow.columns) FROM items WHERE NOT pending ORDER BY created_at, id")
            }
            func next() throws(StorageError) -> Item? { try rows.next() ? ItemRow.item(from: rows, in: database) : nil }
            while let item = try storing(next) { try body(item) }
        }
    }

    func forgetCopy() throws(AppError) {
        try write { database throws(StorageError) in
            try database.execute(
                """
                DELETE FROM items WHERE NOT pending; DELETE FROM deletions;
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

    fileprivate func apply(_ change: Change) throws(StorageError) {
        let id = [SQLValue.text(change.id.description)]
        let known = try confirmedItem(change.id)
        if let item = change.item {
            if let known, known.version > item.version || known == item { return }
            if try row("SELECT 1 FROM deletions WHERE id = ?", id) != nil { return }
        } else {
            try run("INSERT OR IGNORE INTO deletions VALUES (?)", id)
        }
        if known != nil { try run("DELETE FROM items WHERE id = ? AND pending = 0", id) }
        if let item = change.item { try run(ItemRow.insert, ItemRow.values(of: item, isHidden: false)) }
        if try row("SELECT 1 FROM outbox WHERE item_id = ?", id) != nil { try redraw(change.id) }
    }
}
