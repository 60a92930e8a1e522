import CSQLite
import Foundation
package import Infrastructure

/// One statement that a user has typed. It can read some views and nothing else, and it stops when its task is
/// cancelled or it has taken too much memory. Its connection is of no other use afterwards.
package final class GuardedQuery {
    package enum Failure: Error {
        /// In SQLite's words.
        case malformed(String)
        case forbidden, tooLarge, cancelled
        case storage(StorageError)
    }

    package enum Cell {
        case null
        case integer(Int)
        case real(Double)
        case text(String)
    }

    package private(set) var columns: [String] = []
    /// The views that it reads.
    package private(set) var viewsRead: Set<String> = []

    private let database: Database
    private var statement: OpaquePointer?
    private var views: Set<String> = []
    /// Each view stands on one with a name that no query can know. SQLite tells the authorizer which view a table is read
    /// for, and a WITH clause could pass for a view whose name is known.
    private var viewsByInnerName: [String: String] = [:]
    private var tables: Set<String> = []
    /// The process's peak is what is watched, so one that was higher before this query cannot count against it.
    private let memoryLimit = max(min(1 << 30, Memory.limit / 4), Memory.peak)
    private var stop: Failure?

    /// - Parameter views: The SELECT of each, by its name.
    package init(_ sql: String, on database: Database, views: [String: String]) throws(Failure) {
        self.database = database
        do { try setUp(views) } catch { throw .storage(error) }
        let handle = database.handle
        let this = Unmanaged.passUnretained(self).toOpaque()
        sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, 4 << 20)
        sqlite3_progress_handler(handle, 500, { GuardedQuery.from($0)?.mustStop() == true ? 1 : 0 }, this)
        sqlite3_set_authorizer(
            handle,
            { this, action, first, second, schema, view in
                func name(_ text: UnsafePointer<CChar>?) -> String? { text.map { String(cString: $0).lowercased() } }
                let isAllowed = GuardedQuery.from(this)?.allows(
                    action, name(first) ?? "", column: name(second) ?? "", in: name(schema), for: name(view))
                return isAllowed == true ? SQLITE_OK : SQLITE_DENY
            }, this)
        try prepare(sql)
        columns = (0..<sqlite3_column_count(statement)).map { String(cString: sqlite3_column_name(statement, $0)) }
    }

    deinit {
        sqlite3_finalize(statement)
        sqlite3_set_authorizer(database.handle, nil, nil)
        sqlite3_progress_handler(database.handle, 0, nil, nil)
    }

    /// Nil after the last row.
    package func next() throws(Failure) -> [Cell]? {
        let code = sqlite3_step(statement)
        guard code == SQLITE_ROW else { if code == SQLITE_DONE { return nil } else { throw failure(code) } }
        return (0..<Int32(columns.count)).map { column in
            switch sqlite3_column_type(statement, column) {
            case SQLITE_NULL: .null
            case SQLITE_INTEGER: .integer(Int(sqlite3_column_int64(statement, column)))
            case SQLITE_FLOAT: .real(sqlite3_column_double(statement, column))
            default:
                .text(
                    String(
                        decoding: UnsafeRawBufferPointer(
                            start: sqlite3_column_blob(statement, column),
                            count: Int(sqlite3_column_bytes(statement, column))), as: UTF8.self))
            }
        }
    }

    private func setUp(_ selects: [String: String]) throws(StorageError) {
        // A sort that spilled to the disk could fill it. The table-valued functions set themselves up on first use.
        try database.execute("PRAGMA temp_store = MEMORY; SELECT 1 FROM json_each('[]'), json_tree('[]')")
        tables = Set(try database.query("SELECT lower(name) FROM sqlite_master").map { $0.text(0) })
        try database.defineInstantCollation()
        for (name, select) in selects {
            let inner = "v" + Digest.randomBytes(12).hex
            try database.execute(
                #"CREATE TEMP VIEW \#(inner) AS \#(select); CREATE TEMP VIEW "\#(name)" AS SELECT * FROM \#(inner)"#)
            views.insert(name.lowercased())
            viewsByInnerName[inner] = name
        }
        try database.defineExactSums()
        try database.execute("PRAGMA query_only = 1")
    }

    private func prepare(_ sql: String) throws(Failure) {
        var second: OpaquePointer?
        defer { sqlite3_finalize(second) }
        let code = sql.withCString { text in
            var rest: UnsafePointer<CChar>?
            let code = sqlite3_prepare_v2(database.handle, text, -1, &statement, &rest)
            return code == SQLITE_OK ? sqlite3_prepare_v2(database.handle, rest, -1, &second, nil) : code
        }
        guard code == SQLITE_OK else { throw failure(code) }
        guard statement != nil, second == nil, sqlite3_stmt_readonly(statement) != 0,
            sqlite3_stmt_isexplain(statement) == 0,
            sqlite3_column_count(statement) > 0
        else { throw .forbidden }
    }

    private func allows(_ action: Int32, _ table: String, column: String, in schema: String?, for view: String?) -> Bool
    {
        if let name = view.flatMap({ viewsByInnerName[$0] }) { viewsRead.insert(name) }
        let isAllowed =
            switch action {
            case SQLITE_SELECT, SQLITE_RECURSIVE: true
            // Here `column` is the function's name.
            case SQLITE_FUNCTION: !["load_extension", "fts3_tokenizer", "fts5"].contains(column)
            case SQLITE_READ: viewsByInnerName[view ?? ""] != nil || mayRead(table, column: column, in: schema)
            default: false
            }
        if !isAllowed { stop = .forbidden }
        return isAllowed
    }

    private func mayRead(_ table: String, column: String, in schema: String?) -> Bool {
        if schema != "main", views.contains(table) || viewsByInnerName[table] != nil { return true }
        if table == "json_each" || table == "json_tree" { return true }
        // Counting rows reads no column, and is asked about for a WITH clause too.
        return column.isEmpty && !tables.contains(table)
            && !["sqlite_", "pragma_", "dbstat"].contains { table.hasPrefix($0) }
    }

    private func mustStop() -> Bool {
        if Task.isCancelled { stop = .cancelled } else if Memory.peak > memoryLimit { stop = .tooLarge }
        return stop != nil
    }

    private func failure(_ code: Int32) -> Failure {
        if let stop { return stop }
        let message = String(cString: sqlite3_errmsg(database.handle))
        if code == SQLITE_TOOBIG || code == SQLITE_NOMEM { return .tooLarge }
        // SQLite refuses a write to a view before it asks the authorizer, and has no code of its own for that.
        if message.hasPrefix("cannot modify") { return .forbidden }
        if code == SQLITE_ERROR || code == SQLITE_MISMATCH { return .malformed(message) }
        do { try database.check(code) } catch { return .storage(error) }
        return .malformed(message)
    }

    private static func from(_ pointer: UnsafeMutableRawPointer?) -> GuardedQuery? {
        pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }
}
