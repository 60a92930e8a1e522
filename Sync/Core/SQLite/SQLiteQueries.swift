package import StrataStorage
import StrataSyncCore

// Queries for what the user sees of a stored copy: the server's records with the unsent writes applied.
extension SQLiteStoredCopy {
    func record(withID id: String) throws -> AnyRecord? {
        try account.read { database in try table.visibleRecord(id, in: database) }
    }

    func page(_ number: Int, of query: RecordQuery) throws -> Page<AnyRecord> {
        indexIfWorthIt(for: query)
        let (filter, arguments) = filter("NOT hidden", query)
        let order = order(of: query)
        let window: [SQLValue] = [.integer(query.pageSize ?? -1), .integer((number - 1) * (query.pageSize ?? 0))]
        return try account.read { database in
            // While this statement is open, the second query reads the same snapshot of the database.
            let count = try database.row("SELECT count(*) FROM \(table.name) WHERE \(filter)", arguments)
            let sql = "\(table.select) WHERE \(filter) ORDER BY \(order) LIMIT ? OFFSET ?"
            let records = try database.query(sql, arguments + window).map(table.record)
            return Page(records, number: number, size: query.pageSize ?? .max, totalCount: count?.integer(0) ?? 0)
        }
    }

    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws -> Void) throws {
        indexIfWorthIt(for: query)
        try forEachRow("NOT hidden", query, body)
    }

    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws -> Void) throws {
        var query = RecordQuery()
        query.filters = filters
        try forEachRow("NOT pending", query, body)
    }

    private func forEachRow(_ kind: String, _ query: RecordQuery, _ body: (AnyRecord) throws -> Void)
        throws
    {
        let (filter, arguments) = filter(kind, query)
        try account.read { database in
            let rows = try database.query("\(table.select) WHERE \(filter) ORDER BY \(order(of: query))", arguments)
            while try rows.next() { try body(table.record(from: rows)) }
        }
    }

    private func order(of query: RecordQuery) -> String {
        (query.sorts.map { sortKey(of: $0.field) + ($0.isDescending ? " DESC" : "") } + [table.orderOfIDs]).joined(
            separator: ", ")
    }

    /// A reference sorts by its record's title. A set of references sorts by the title that comes first.
    private func sortKey(of field: FieldInfo) -> String {
        let own = "\(table.name).\(field.column)"
        guard let others = account.tables.first(where: { $0.schema.name == field.target }),
            let title = others.schema.titleField
        else {
            return field.isOrderedList ? "folded(tag_list(\(own)))" : field.sortColumn
        }
        let ids = field.isSet ? "json_each(tag_list(\(own)))" : "(SELECT \(own) AS value)"
        return """
            (SELECT min(other.\(title.sortColumn)) FROM \(ids) AS one, \(others.name) AS other WHERE NOT other.hidden
                AND other.id = coalesce((SELECT id FROM local_ids WHERE local_id = one.value), one.value))
            """
    }

    /// Errors are ignored, because a search must also work on a full disk, and must never wait for another writer.
    private func indexIfWorthIt(for query: RecordQuery) {
        guard query.text != nil, (try? account.read(table.isWorthIndexing)) == true else { return }
        try? account.writeIfFree(table.fillSearchIndex)
    }

    /// `kind` is the SQL condition that selects either the rows that the user sees or the rows that the server has
    /// confirmed.
    private func filter(_ kind: String, _ query: RecordQuery) -> (sql: String, arguments: [SQLValue]) {
        var conditions = query.filters.map(\.asSQL)
        if let text = query.text.map({ String.searchable([$0]) }) {
            conditions.append(("instr(search_text, ?)", .text(text)))
            if let candidates = table.candidates(for: text) { conditions.append(candidates) }
        }
        return (([kind] + conditions.map(\.sql)).joined(separator: " AND "), conditions.map(\.argument))
    }
}

extension Database {
    /// Lets a query compare texts in the same way as the rest of the core.
    package func defineComparisons() throws(StorageError) {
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
    /// The filter as an SQL condition with one argument. A value that the copy does not know matches nothing.
    var asSQL: (sql: String, argument: SQLValue) {
        let column = field.column
        let text = (value.text ?? "").evenlySpaced
        let sign = comparison == .equal || comparison == .notEqual ? "IS" : comparison.rawValue
        let folded = field.hasSortKey ? "coalesce(\(field.sortColumn), '')" : "folded(\(column))"
        let test: (sql: String, argument: SQLValue) =
            switch field.storage {
            case _ where comparison == .contains: ("instr(even_spaces(\(folded)), ?)", .text(text.folded))
            case .text where field.isSearched: ("even_spaces(\(folded)) \(sign) ?", .text(text.folded))
            case .list where text.isEmpty:
                ("coalesce(\(column), x'ff') IS ?", .blob(RecordTable.fenced([])))
            case _ where !alternatives.isEmpty:
                (
                    "coalesce((SELECT id FROM local_ids WHERE local_id = \(column)), \(column), '') IN (SELECT value FROM json_each(?))",
                    .text(JSONValue.strings(([value] + alternatives).compactMap(\.text)).text)
                )
            case .list where field.target == nil: ("has_tag(\(column), ?)", .text(text))
            // A pending row may still hold the local id of a record that has been sent since, so these cases match
            // local ids too. This first case can use an index.
            case .text where field.target != nil && comparison == .equal && value != .empty:
                (
                    """
                    \(column) IN (WITH wanted (id) AS (VALUES (?))
                    SELECT id FROM wanted UNION ALL SELECT local_id FROM local_ids JOIN wanted USING (id))
                    """, .text(value.text)
                )
            case .text where field.target != nil:
                ("coalesce((SELECT id FROM local_ids WHERE local_id = \(column)), \(column)) IS ?", .text(value.text))
            case .list:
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
