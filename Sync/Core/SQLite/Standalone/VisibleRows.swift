import StrataStorage
package import StrataSyncCore

/// The rows that one query reads.
package struct RowSelection: Sendable {
    /// If set, only the record with this current id is read.
    package var id: String?
    package var filters: [Filter] = []
    /// With no sorts, the order is by id, with unsent records last.
    package var sorts: [RecordQuery.Sort] = []
    package var limit: Int?

    package init() {}
}

/// One record as the user sees it, with first ids in place of all ids. It is valid only until the next row is read.
package struct VisibleRow {
    fileprivate let rows: Rows
    fileprivate let database: Database
    fileprivate let collection: CollectionName
    /// The collections in which some record has had another id.
    fileprivate let withChangedIDs: [CollectionName]

    /// The server's id, or a local id if the record has not been saved.
    package var currentID: String { rows.text(0) }
    package var isPending: Bool { rows.integer(1) != 0 }

    package func firstID(of id: String) throws -> String { try firstID(of: id, in: collection) }

    package func value(of field: FieldInfo) throws -> FieldValue {
        let value = rows.value(of: field, at: Int32(2 + field.index))
        guard let target = field.target else { return value }
        return try value.mappingIDs { try firstID(of: $0, in: target) }
    }

    package func deviceValue(of field: FieldInfo, firstID: String) throws -> FieldValue {
        try database.deviceValue(of: field, for: RecordKey(firstID, in: collection))
    }

    private func firstID(of id: String, in collection: CollectionName) throws -> String {
        !withChangedIDs.isEmpty && withChangedIDs.contains(collection)
            ? try database.firstID(of: id, in: collection) : id
    }
}

extension StandaloneDatabase {
    /// Calls `body` with each row, until it returns false. All rows come from one state of the database.
    package func forEachRow(of schema: Schema, _ selection: RowSelection, _ body: (VisibleRow) throws -> Bool) throws {
        let table = try table(of: schema)
        let (condition, arguments) = selection.condition
        let sql = "\(table.selectVisible) WHERE \(condition) ORDER BY \(selection.order) LIMIT ?"
        try account.read { database in
            let rows = try database.query(sql, arguments + [.integer(selection.limit ?? -1)])
            guard try rows.next() else { return }
            let withChangedIDs = try ([schema.name] + schema.fields.compactMap(\.target)).filter(database.hasFirstIDs)
            let row = VisibleRow(
                rows: rows, database: database, collection: schema.name, withChangedIDs: withChangedIDs)
            while try body(row), try rows.next() {}
        }
    }

    /// Counts the rows that pass the selection's filters.
    package func countRows(of schema: Schema, _ selection: RowSelection) throws -> Int {
        let (condition, arguments) = selection.condition
        let sql = "SELECT count(*) FROM \(try table(of: schema).name) WHERE \(condition)"
        return try account.read { try $0.row(sql, arguments)?.integer(0) ?? 0 }
    }

    /// Whether any row lacks a value, as it does after a field has been added or has stopped being optional.
    package func hasUnknownValues(in schema: Schema) throws -> Bool {
        guard !schema.fields.isEmpty else { return false }
        let lacks = schema.fields.map { "\($0.column) IS x''" + ($0.isOptional ? "" : " OR \($0.column) IS NULL") }
            .joined(separator: " OR ")
        let sql = "SELECT 1 FROM \(try table(of: schema).name) WHERE \(lacks)"
        return try account.read { try $0.row(sql) != nil }
    }
}

extension RowSelection {
    fileprivate var condition: (sql: String, arguments: [SQLValue]) {
        let parts = filters.map(\.asSQL) + (id.map { [("id = ?", .text($0))] } ?? [])
        return ((["NOT hidden"] + parts.map(\.sql)).joined(separator: " AND "), parts.map(\.argument))
    }

    /// The ids follow the direction of the last sort, so that one index can serve the whole order.
    fileprivate var order: String {
        let keys = (sorts.isEmpty ? [RecordQuery.Sort(.createdAt)] : sorts).map {
            $0.field.column + ($0.isDescending ? " DESC" : "")
        }
        let ids = sorts.last?.isDescending == true ? "length(id) DESC, id DESC" : "length(id), id"
        return (keys + [ids]).joined(separator: ", ")
    }
}
