import Domain
import Infrastructure

// What the user sees. An item with unsent writes has a pending row, and the server's row is hidden behind it, so
// that one query can filter, sort and page both kinds.
extension SQLiteItemStore {
    func item(withID id: ItemID) throws(AppError) -> Item? {
        try read { database throws(StorageError) in
            let sql = "SELECT \(ItemRow.columns) FROM items WHERE id = ? AND NOT hidden"
            guard let row = try database.row(sql, [.text(id.description)]) else { return nil }
            return try ItemRow.item(from: row, in: database)
        }
    }

    func items(matching query: ItemQuery, page: Int) throws(AppError) -> Page<Item> {
        let (filter, arguments) = Self.filter(for: query)
        let order =
            (query.sortKey == .name ? "sort_name" : query.sortKey.rawValue) + (query.isDescending ? " DESC" : "")
        let window: [SQLValue] = [.integer(query.pageSize ?? -1), .integer((page - 1) * (query.pageSize ?? 0))]
        return try read { database throws(StorageError) in
            // While this row is open, the second query sees the same state of the database.
            let count = try database.row("SELECT count(*) FROM items WHERE \(filter)", arguments)
            let sql =
                "SELECT \(ItemRow.columns) FROM items WHERE \(filter) ORDER BY \(order), \(orderOfIDs) LIMIT ? OFFSET ?"
            let items = try database.query(sql, arguments + window).map { row throws(StorageError) in
                try ItemRow.item(from: row, in: database)
            }
            return Page(items, number: page, size: query.pageSize ?? .max, totalCount: count?.integer(0) ?? 0)
        }
    }

    /// Indexing costs more than storing, so it is put off until a sync asks for it. Rows are never changed in place,
    /// so all that come after `indexed_through` are the ones that the index lacks.
    func indexForSearch() throws(AppError) {
        try write { database throws(StorageError) in
            let added = try database.run(
                """
                INSERT INTO search (rowid, search_text)
                SELECT seq, search_text FROM items WHERE seq > (SELECT indexed_through FROM copy)
                """)
            if added > 0 { try database.run("UPDATE copy SET indexed_through = (SELECT max(seq) FROM items)") }
        }
    }

    func currentID(for id: ItemID) throws(AppError) -> ItemID {
        try read { database throws(StorageError) in
            try database.row("SELECT id FROM local_ids WHERE local_id = ?", [.text(id.description)]).map {
                ItemID($0.text(0))
            } ?? id
        }
    }

    func wasCreatedHere(_ id: ItemID) throws(AppError) -> Bool {
        try read { database throws(StorageError) in
            try database.row("SELECT 1 FROM local_ids WHERE id = ?", [.text(id.description)]) != nil
        }
    }

    func recordID(_ id: ItemID, for localID: ItemID) throws(AppError) {
        _ = try write { database throws(StorageError) in
            try database.run(
                "INSERT OR REPLACE INTO local_ids VALUES (?, ?)", [.text(localID.description), .text(id.description)])
        }
    }

    private static func filter(for query: ItemQuery) -> (sql: String, arguments: [SQLValue]) {
        var conditions: [(sql: String, argument: SQLValue)] = []
        if let category = query.category { conditions.append(("category = ?", .text(category))) }
        if let tag = query.tag { conditions.append(("instr(tags, ?)", .blob(ItemRow.fenced([tag])))) }
        if let text = query.text.map({ String.searchable([$0]) }) {
            conditions.append(("instr(search_text, ?)", .text(text)))
            // The trigram index only narrows the rows that `instr` reads. It matches nothing under three characters.
            if text.unicodeScalars.count >= 3 {
                let candidates = """
                    seq IN (SELECT rowid FROM search WHERE search MATCH ?
                        UNION ALL SELECT seq FROM items WHERE seq > (SELECT indexed_through FROM copy))
                    """
                let phrase = text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined()
                conditions.append((candidates, .text("\"\(phrase)\"")))
            }
        }
        return ((["NOT hidden"] + conditions.map(\.sql)).joined(separator: " AND "), conditions.map(\.argument))
    }
}

extension Database {
    /// Brings an item's pending row in line with the server's row and the outbox.
    func redraw(_ id: ItemID) throws(StorageError) {
        let key = SQLValue.text(id.description)
        let unsent = try entries(where: "item_id = ? ORDER BY number", [key])
        try run("DELETE FROM items WHERE id = ? AND pending = 1", [key])
        try run("UPDATE items SET hidden = ? WHERE id = ? AND pending = 0", [.flag(!unsent.isEmpty), key])
        guard !unsent.isEmpty, let shown = OutboxEntry.overlay(unsent, on: try confirmedItem(id)) else { return }
        try run(ItemRow.insert, ItemRow.values(of: shown, isHidden: false))
    }
}
