import DataLayer
import Domain
import EngineDomain
import Infrastructure

// What the user sees of a stored copy: the server's records with the outbox on top.
extension SQLiteStoredCopy {
    func record(withID id: String) throws(AppError) -> AnyRecord? {
        try account.read { database throws(StorageError) in try table.visibleRecord(id, in: database) }
    }

    func page(_ number: Int, of query: RecordQuery) throws(AppError) -> Page<AnyRecord> {
        let (filter, arguments) = filter("NOT hidden", query)
        let order = order(of: query)
        let window: [SQLValue] = [.integer(query.pageSize ?? -1), .integer((number - 1) * (query.pageSize ?? 0))]
        return try account.read { database throws(StorageError) in
            // While this row is open, the second query sees the same state of the database.
            let count = try database.row("SELECT count(*) FROM \(table.name) WHERE \(filter)", arguments)
            let sql = "\(table.select) WHERE \(filter) ORDER BY \(order) LIMIT ? OFFSET ?"
            let records = try database.query(sql, arguments + window).map(table.record)
            return Page(records, number: number, size: query.pageSize ?? .max, totalCount: count?.integer(0) ?? 0)
        }
    }

    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError) {
        try forEachRow("NOT hidden", query, body)
    }

    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError)
    {
        var query = RecordQuery()
        query.filters = filters
        try forEachRow("NOT pending", query, body)
    }

    private func forEachRow(_ kind: String, _ query: RecordQuery, _ body: (AnyRecord) throws(AppError) -> Void)
        throws(AppError)
    {
        let (filter, arguments) = filter(kind, query)
        try account.withDatabase { database throws(AppError) in
            let rows = try storing { () throws(StorageError) in
                try database.query("\(table.select) WHERE \(filter) ORDER BY \(order(of: query))", arguments)
            }
            while try storing(rows.next) { try body(table.record(from: rows)) }
        }
    }

    private func order(of query: RecordQuery) -> String {
        (query.sorts.map { sortKey(of: $0.field) + ($0.isDescending ? " DESC" : "") } + [table.orderOfIDs]).joined(
            separator: ", ")
    }

    /// A reference sorts by its record's title, and a set of them by the first of their titles.
    private func sortKey(of field: FieldInfo) -> String {
        let own = "\(table.name).\(field.column)"
        guard let others = account.tables.first(where: { $0.schema.name == field.target }),
            let title = others.schema.titleField
        else {
            return field.kind == .tags ? "folded(tag_list(\(own)))" : field.sortColumn
        }
        let ids = field.isSet ? "json_each(tag_list(\(own)))" : "(SELECT \(own) AS value)"
        return """
            (SELECT min(other.\(title.sortColumn)) FROM \(ids) AS one, \(others.name) AS other WHERE NOT other.hidden
                AND other.id = coalesce((SELECT id FROM local_ids WHERE local_id = one.value), one.value))
            """
    }

    /// Indexing costs more than storing, so it is put off until a sync asks for it.
    ///
    /// Taking one row out of the index costs as much as putting many in. So rows that are gone stay in it, where they match
    /// nothing, until they outnumber the others. It is then built afresh.
    func indexForSearch() throws(AppError) {
        let index = table.searchIndex
        try account.write { database throws(StorageError) in
            guard try database.row("SELECT 1 FROM \(table.name) WHERE \(unindexed)") != nil else { return }
            let isBloated =
                "SELECT 1 WHERE (SELECT count(*) FROM \(index)_docsize) > (SELECT 2 * count(*) FROM \(table.name))"
            if try database.row(isBloated) != nil {
                try database.run("INSERT INTO \(index) (\(index)) VALUES ('delete-all')")
                try database.run("UPDATE copies SET indexed_through = 0 WHERE collection = ?", [table.collection])
            }
            try database.run(
                "INSERT INTO \(index) (rowid, search_text) SELECT seq, search_text FROM \(table.name) WHERE \(unindexed)"
            )
            try database.run(
                "UPDATE copies SET indexed_through = (SELECT max(seq) FROM \(table.name)) WHERE collection = ?",
                [table.collection])
        }
    }

    private var unindexed: String {
        "seq > (SELECT indexed_through FROM copies WHERE collection = '\(table.schema.name.plural)')"
    }

    /// `kind` chooses between the rows that the user sees and those that the server has.
    private func filter(_ kind: String, _ query: RecordQuery) -> (sql: String, arguments: [SQLValue]) {
        var conditions = query.filters.map(\.asSQL)
        if let text = query.text.map({ String.searchable([$0]) }) {
            conditions.append(("instr(search_text, ?)", .text(text)))
            // The trigram index only narrows the rows that `instr` reads. It matches nothing under three characters.
            if text.unicodeScalars.count >= 3 {
                let candidates = """
                    seq IN (SELECT rowid FROM \(table.searchIndex) WHERE \(table.searchIndex) MATCH ?
                        UNION ALL SELECT seq FROM \(table.name) WHERE \(unindexed))
                    """
                let phrase = text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined()
                conditions.append((candidates, .text("\"\(phrase)\"")))
            }
        }
        return (([kind] + conditions.map(\.sql)).joined(separator: " AND "), conditions.map(\.argument))
    }
}

extension Database {
    /// Lets a query compare texts as Domain does.
    func defineComparisons() throws(StorageError) {
        try define("even_spaces", arguments: 1) { .text(String(decoding: $0[0], as: UTF8.self).evenlySpaced) }
        try define("tag_list", arguments: 1) { arguments in
            .text(
                RecordTable.tags(fencedIn: arguments[0]).list.flatMap { $0.isEmpty ? nil : JSONValue.strings($0).text })
        }
        try define("has_tag", arguments: 2) { arguments in
            let wanted = String(decoding: arguments[1], as: UTF8.self)
            return .flag(RecordTable.tags(fencedIn: arguments[0]).list?.contains(where: wanted.isSameTag) == true)
        }
    }
}

extension Filter {
    /// A condition with one argument. A value that the copy does not know matches nothing.
    fileprivate var asSQL: (sql: String, argument: SQLValue) {
        let column = field.column
        let text = (value.text ?? "").evenlySpaced
        let sign = comparison == .equal || comparison == .notEqual ? "IS" : comparison.rawValue
        let folded = field.hasSortColumn ? "coalesce(\(field.sortColumn), '')" : "folded(\(column))"
        let test: (sql: String, argument: SQLValue) =
            switch field.kind {
            case _ where comparison == .contains: ("instr(even_spaces(\(folded)), ?)", .text(text.folded))
            case .text: ("even_spaces(\(folded)) \(sign) ?", .text(text.folded))
            case _ where field.kind.storage == .list && text.isEmpty:
                ("coalesce(\(column), x'ff') IS ?", .blob(RecordTable.fenced([])))
            case _ where !alternatives.isEmpty:
                (
                    "coalesce((SELECT id FROM local_ids WHERE local_id = \(column)), \(column), '') IN (SELECT value FROM json_each(?))",
                    .text(JSONValue.strings(([value] + alternatives).compactMap(\.text)).text)
                )
            case .tags: ("has_tag(\(column), ?)", .text(text))
            // A pending row may still hold the local id of a record that has been sent since.
            case .reference:
                ("coalesce((SELECT id FROM local_ids WHERE local_id = \(column)), \(column)) IS ?", .text(value.text))
            case .references:
                (
                    """
                    EXISTS (SELECT 1 FROM json_each(tag_list(\(column))) AS one
                        WHERE coalesce((SELECT id FROM local_ids WHERE local_id = one.value), one.value) = ?)
                    """, .text(value.text)
                )
            case _ where end != nil:
                ("coalesce(\(column) >= ? AND \(column) < \(end ?? 0), 0)", .integer(value.number ?? 0))
            default: ("\(column) \(sign) ?", value.number.map(SQLValue.integer) ?? .text(value.text))
            }
        let unknown = field.isOwnTime ? String(Timestamp.notGiven.microseconds) : "x''"
        return (
            "(\(column) IS NOT \(unknown) AND \(comparison == .notEqual ? "NOT " : "")(\(test.sql)))", test.argument
        )
    }
}

extension RecordTable {
    func visibleRecord(_ id: String, in database: Database) throws(StorageError) -> AnyRecord? {
        try database.row(select + " WHERE id = ? AND NOT hidden", [.text(id)]).map(record)
    }

    /// Brings a record's pending row in line with the server's row and the outbox.
    func redraw(_ id: String, in database: Database) throws(StorageError) {
        let hasUnsent = try database.row("SELECT 1 FROM outbox WHERE record_id = ?", [.text(id)]) != nil
        try database.run(delete, [.text(id), .flag(true)])
        try draw(id, with: hasUnsent ? try entriesThatShow(for: id, in: database) : [], in: database)
    }

    /// The first entry, and the last of each shape, so that a record with hundreds of edits costs no more to draw.
    private func entriesThatShow(for id: String, in database: Database) throws(StorageError) -> [OutboxEntry] {
        let own = "FROM outbox WHERE record_id = ?1 AND collection = ?2"
        let all = "SELECT \(OutboxRow.columns) \(own)"
        let few =
            "number IN (SELECT min(number) \(own) UNION SELECT max(number) \(own) GROUP BY coalesce(shape, number))"
        let found = try entries(
            "SELECT \(OutboxRow.columns) FROM outbox WHERE \(few) ORDER BY number", [.text(id), collection],
            in: database)
        // After a delete, the next entry brings all its fields back.
        guard found.dropLast().contains(where: \.write.isDelete) else { return found }
        return try entries(all + " ORDER BY number", [.text(id), collection], in: database)
    }

    /// For a record that has no pending row.
    func draw(_ id: String, with unsent: [OutboxEntry], in database: Database) throws(StorageError) {
        let confirmed = try confirmedRecord(id, in: database)
        let shown = OutboxEntry.overlay(unsent, on: confirmed)
        if confirmed != nil { try database.run(hideConfirmed, [.flag(shown?.isPending ?? true), .text(id)]) }
        if let shown, shown.isPending { try database.run(insert, row(for: shown)) }
        changes.send()
    }

    func entries(_ sql: String, _ arguments: [SQLValue], in database: Database) throws(StorageError) -> [OutboxEntry] {
        try database.query(sql, arguments).map { row throws(StorageError) in
            try OutboxRow.entry(from: row, schema: schema, in: database)
        }
    }
}
