import Foundation
import StrataStorage
import StrataSyncCore

// Adapts the stored data to this build's fields. The store remembers each field's name and kind, so that a value is
// never read as one of another kind. An empty blob, x'', stands for a value that is not known.

extension RecordTable {
    private var fieldList: String { schema.fields.map(\.name).asStoredList }
    private var kindList: String { schema.fields.map(\.kindName).asStoredList }

    static func allFit(_ tables: [RecordTable], in database: Database) throws(StorageError) -> Bool {
        let stored = try database.query("SELECT collection, fields, kinds FROM copies WHERE has_format_5_columns").map {
            [$0.text(0), $0.text(1), $0.text(2)]
        }
        return tables.allSatisfy { stored.contains([$0.schema.name.plural, $0.fieldList, $0.kindList]) }
    }

    /// Creates the table, and a column for each new field. In the old rows, the value of a field that is new or has
    /// changed its kind is unknown, so the copy is not complete until it has been fetched again.
    func adjust(in database: Database) throws(StorageError) {
        try database.execute(
            """
            CREATE TABLE IF NOT EXISTS \(name) (
                seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, pending INTEGER NOT NULL, hidden INTEGER NOT NULL,
                version INTEGER NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, image_url TEXT,
                search_text TEXT NOT NULL, UNIQUE (id, pending));
            CREATE INDEX IF NOT EXISTS \((plainName + "_by_age").asSQLName) ON \(name) (created_at, \(orderOfIDs));
            CREATE INDEX IF NOT EXISTS \((plainName + "_by_change").asSQLName) ON \(name) (updated_at);
            DROP TABLE IF EXISTS \(("search_" + schema.name.plural).asSQLName); -- The index of format 3.
            CREATE VIRTUAL TABLE IF NOT EXISTS \(searchIndex) USING fts5 (
                search_text, content = '', detail = none, tokenize = 'trigram case_sensitive 1')
            """)
        let present = try database.query("SELECT name FROM pragma_table_info(?)", [.text(plainName)]).map {
            $0.text(0).asSQLName
        }
        let added = (schema.fields.map(\.column) + sortedTexts.map(\.sortColumn)).filter { column in
            // SQLite ignores the case of a column's name.
            !present.contains { $0.lowercased() == column.lowercased() }
        }
        for column in added { try database.execute("ALTER TABLE \(name) ADD \(column) DEFAULT x''") }

        for column in ["first_seq", "version_tag"] where !present.contains(column.asSQLName) {
            try database.execute("ALTER TABLE \(name) ADD \(column)")
        }
        let earlier = try earlierFields(in: database)
        let renamed = schema.fields.filter { earlier?.newNames.values.contains($0.name) == true }
        for field in renamed { try moveValues(of: field, among: present, in: database) }
        // A field that was removed in one build and added back later still has a column, but its values cannot be
        // trusted.
        var changed: [FieldInfo] = []
        for field in schema.fields {
            guard let earlier else { continue }
            let lacksSortKeys = field.hasSortKey && added.contains(field.sortColumn) && !renamed.contains(field)
            if try !holdsValues(of: field, under: earlier, in: database) || lacksSortKeys { changed.append(field) }
        }
        for field in changed { try database.execute("UPDATE \(name) SET \(field.column) = x''") }
        if let earlier, !changed.isEmpty || !renamed.isEmpty || earlier.kinds.count != schema.fields.count {
            try convertQueuedWrites(madeUnder: earlier, in: database)
        }
        try database.run(
            """
            INSERT INTO copies (collection, fields, kinds, has_format_5_columns) VALUES (?1, ?2, ?3, 1)
            ON CONFLICT DO UPDATE SET fields = ?2, kinds = ?3, has_format_5_columns = 1
            """,
            [collection, .text(fieldList), .text(kindList)])
        guard !changed.isEmpty || earlier == nil && !added.isEmpty else { return }
        try database.run(
            "UPDATE copies SET complete = 0, must_restart = cursor NOT NULL WHERE collection = ?", [collection])
    }

    private func moveValues(of field: FieldInfo, among columns: [String], in database: Database) throws(StorageError) {
        guard let old = field.formerName else { return }
        let (oldColumn, oldSortColumn) = (("f_" + old).asSQLName, ("sort_" + old).asSQLName)
        let sortKey =
            field.hasSortKey && columns.contains(oldSortColumn) ? ", \(field.sortColumn) = \(oldSortColumn)" : ""
        try database.execute("UPDATE \(name) SET \(field.column) = \(oldColumn)\(sortKey)")
    }

    /// Nil if no build has stored this collection's fields.
    private func earlierFields(in database: Database) throws(StorageError) -> EarlierFields? {
        guard let row = try database.row("SELECT fields, kinds FROM copies WHERE collection = ?", [collection]),
            !row.isNull(0)
        else { return nil }
        let names = [String](storedList: row.text(0))
        let kinds = row.optionalText(1).map([String].init(storedList:)) ?? names.map { _ in "" }
        return EarlierFields(kinds: Dictionary(zip(names, kinds)) { first, _ in first }, now: schema)
    }

    /// Whether the column's values are still valid for the field. Format 3 stored no kinds, so there a change is
    /// detected only by a value of another SQL type.
    private func holdsValues(of field: FieldInfo, under earlier: EarlierFields, in database: Database)
        throws(StorageError) -> Bool
    {
        guard earlier.kinds[field.name] == "" else { return earlier.kinds[field.name] == field.kindName }
        let sql =
            "SELECT 1 FROM \(name) WHERE typeof(\(field.column)) NOT IN ('null', ?) AND \(field.column) IS NOT x''"
        return try database.row(sql, [.text(field.sqlType)]) == nil
    }

    /// Removes each value that no longer fits the schema from the queued writes. A value that the user entered is kept
    /// as text in `mismatchedValues`, and its write is not sent until the user decides what to do.
    private func convertQueuedWrites(madeUnder earlier: EarlierFields, in database: Database) throws(StorageError) {
        let sql = "SELECT number, write, iif(state = 'conflict', detail, 'null') FROM outbox WHERE collection = ?"
        let entries = try database.query(sql, [collection]).map {
            (number: $0.integer(0), write: $0.blob(1), theirs: $0.blob(2))
        }
        for entry in entries {
            guard let write = try? JSONDecoder().decode(JSONValue.self, from: Data(entry.write)),
                let theirs = try? JSONDecoder().decode(JSONValue.self, from: Data(entry.theirs))
            else { throw StorageError(.damaged, path: database.path, cause: "outbox entry \(entry.number)") }
            try database.run(
                "UPDATE outbox SET write = ?, detail = iif(state = 'conflict', ?, detail), shape = NULL WHERE number = ?",
                [
                    .text(earlier.fitted(write: write).text), .text(earlier.fitted(record: theirs).text),
                    .integer(entry.number),
                ])
        }
        // The log of earlier writes may hold values of the old kinds too.
        try database.execute("DELETE FROM commands; DELETE FROM sent")
    }
}

// Spaces separate the stored names, so a space inside a name is stored as the control character "unit separator".
extension [String] {
    fileprivate init(storedList: String) {
        self = storedList.split(separator: " ").map { String($0).replacing("\u{1F}", with: " ") }
    }

    fileprivate var asStoredList: String { map { $0.replacing(" ", with: "\u{1F}") }.joined(separator: " ") }
}

extension FieldInfo {

    fileprivate var sqlType: String {
        switch storage {
        case .number: "integer"
        case .list: "blob"
        case .text: "text"
        }
    }
}
