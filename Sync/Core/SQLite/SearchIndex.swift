import StrataStorage
import StrataSyncCore

// The trigram index only narrows the rows that a search reads, so the result is the same with or without it. Indexing
// costs more than storing, and many copies are never searched, so the index is filled on the first search.
extension RecordTable {
    /// A user does not notice the time that it takes to scan this many rows.
    private static let rowsWorthIndexing = 500

    private var indexedThrough: String {
        "(SELECT indexed_through FROM copies WHERE collection = \(schema.name.plural.asSQLText))"
    }

    /// An SQL condition for the rows that may contain `text`. Nil if `text` has fewer than three characters, which a
    /// trigram index cannot find.
    func candidates(for text: String) -> (sql: String, argument: SQLValue)? {
        let letters = text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }
        guard letters.count >= 3 else { return nil }
        let trigrams = (0...letters.count - 3).map { "\"\(letters[$0..<$0 + 3].joined())\"" }
        let sql = """
            seq IN (SELECT rowid FROM \(searchIndex) WHERE \(searchIndex) MATCH ?
                UNION ALL SELECT seq FROM \(name) WHERE seq > \(indexedThrough))
            """
        return (sql, .text(trigrams.joined(separator: " ")))
    }

    func isWorthIndexing(in database: Database) throws(StorageError) -> Bool {
        let sql = "SELECT 1 FROM \(name) WHERE seq > \(indexedThrough) LIMIT 1 OFFSET \(Self.rowsWorthIndexing)"
        return try database.row(sql) != nil
    }

    /// Removing one row from the index costs as much as adding many. So deleted rows stay in the index, where they
    /// match nothing. When they outnumber the other rows, the index is rebuilt.
    func fillSearchIndex(in database: Database) throws(StorageError) {
        let sizes = "trigrams_\(schema.name.plural)_docsize".asSQLName
        let isBloated = "SELECT 1 WHERE (SELECT count(*) FROM \(sizes)) > (SELECT 2 * count(*) FROM \(name))"
        if try database.row(isBloated) != nil {
            try database.run("INSERT INTO \(searchIndex) (\(searchIndex)) VALUES ('delete-all')")
            try database.run("UPDATE copies SET indexed_through = 0 WHERE collection = ?", [collection])
        }
        try database.run(
            "INSERT INTO \(searchIndex) (rowid, search_text) SELECT seq, search_text FROM \(name) WHERE seq > \(indexedThrough)"
        )
        try database.run(
            "UPDATE copies SET indexed_through = (SELECT coalesce(max(seq), 0) FROM \(name)) WHERE collection = ?",
            [collection])
    }
}
