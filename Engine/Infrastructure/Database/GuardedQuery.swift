import Foundation
import StrataCSQLite
package import StrataInfrastructure

/// Runs one SQL statement that a user typed. The statement can only read the given views. It stops when its task is
/// cancelled, or when it uses too much memory. Do not use the connection for anything else afterwards.
package final class GuardedQuery {
    package enum Failure: Error {
        /// The statement is invalid. The value is SQLite's error message.
        case malformed(String)
        case forbidden, tooLarge, cancelled
        /// The statement has a parameter, such as `$MIN`, for which there is no value.
        case parameter(String)
        /// The statement compares a time with this text or number, which is not a time.
        case notATime(String)
        case storage(StorageError)
    }

    package enum Cell {
        case null
        case integer(Int)
        case real(Double)
        case text(String)
    }

    /// SQLite's dangerous functions, and the store's own functions, which expect values in the stored format.
    private static let forbiddenFunctions: Set = [
        "load_extension", "fts3_tokenizer", "fts5", "time_text", "tag_list", "has_tag",
    ]
    package private(set) var columns: [String] = []
    /// The views that the statement reads.
    package private(set) var viewsRead: Set<String> = []

    private let database: Database
    private var statement: OpaquePointer?
    private let text: QueryText
    private let views: [QueryView]
    private let instants: InstantCollation
    /// The columns that the statement reads, by the name of their view. All these names are in lower case.
    private var columnsRead: [String: Set<String>] = [:]
    private var hasStarted = false
    private var tables: Set<String> = []
    /// The limit applies to the process's peak memory. It is at least the peak so far, so that memory which was used
    /// before this query does not stop the query.
    private let memoryLimit = max(min(1 << 30, Memory.limit / 4), Memory.peak)
    private var stop: Failure?

    package init(_ sql: String, on database: Database, views: [QueryView], instants: InstantCollation) throws(Failure) {
        self.database = database
        self.views = views
        self.instants = instants
        text = QueryText(sql)
        do { try setUp() } catch { throw .storage(error) }
        sqlite3_progress_handler(
            database.handle, 500, { GuardedQuery.from($0)?.mustStop() == true ? 1 : 0 },
            Unmanaged.passUnretained(self).toOpaque())
        startAuthorizing()
        try prepare(sql)
        if sqlite3_bind_parameter_count(statement) > 0 {
            throw .parameter(sqlite3_bind_parameter_name(statement, 1).map { String(cString: $0) } ?? "?")
        }
        if let date = text.dateWithoutQuotes { throw .notATime(date) }
        columns = (0..<sqlite3_column_count(statement)).map { String(cString: sqlite3_column_name(statement, $0)) }
    }

    private func startAuthorizing() {
        sqlite3_set_authorizer(
            database.handle,
            { this, action, first, second, schema, view in
                func name(_ text: UnsafePointer<CChar>?) -> String? { text.map { String(cString: $0).lowercased() } }
                let isAllowed = GuardedQuery.from(this)?.allows(
                    action, name(first) ?? "", column: name(second) ?? "", in: name(schema), for: name(view))
                return isAllowed == true ? SQLITE_OK : SQLITE_DENY
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    deinit {
        sqlite3_finalize(statement)
        sqlite3_set_authorizer(database.handle, nil, nil)
        sqlite3_progress_handler(database.handle, 0, nil, nil)
    }

    /// Nil after the last row.
    package func next() throws(Failure) -> [Cell]? {
        if !hasStarted { try start() }
        let code = sqlite3_step(statement)
        if let text = instants.textThatIsNoTime { throw .notATime(String(text.prefix(40))) }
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

    private func setUp() throws(StorageError) {
        // Keep temporary data in memory, because a large sort could fill the disk. Use the table-valued functions once
        // now, because they set themselves up on first use, which the authorizer would deny.
        try database.execute("PRAGMA temp_store = MEMORY; SELECT 1 FROM json_each('[]'), json_tree('[]')")
        tables = Set(try database.query("SELECT lower(name) FROM sqlite_master").map { $0.text(0) })
        try instants.define(on: database)
        for view in views { try database.execute(view.definition) }
        try database.defineExactSums()
        try database.defineUnicodeCase()
        try database.check(sqlite3_refuse_double_quoted_strings(database.handle))
    }

    /// Replaces the statement that `init` prepared only for validation with the statement that really runs.
    private func start() throws(Failure) {
        hasStarted = true
        sqlite3_set_authorizer(database.handle, nil, nil)
        do throws(StorageError) {
            // Use one transaction, so that the copied views and the other views show the same state of the database.
            try database.execute("BEGIN")
            for view in views where viewsRead.contains(view.name) && (viewsRead.count > 1 || view.refersToItself) {
                let names = columnsRead[view.name.lowercased()] ?? []
                let read = view.columns.filter { text.hasImplicitJoin || names.contains($0.name.lowercased()) }
                if read.contains(where: { $0.role == .reference }) { try database.execute(view.copying(read)) }
            }
            try database.execute("PRAGMA query_only = 1")
        } catch { throw stop ?? .storage(error) }
        startAuthorizing()
        // SQLite cannot be interrupted while it builds a row, so the more columns there are, the lower the size limit
        // of each value.
        sqlite3_limit(database.handle, SQLITE_LIMIT_LENGTH, Int32(min(4 << 20, (64 << 20) / columns.count)))
        let times = views.flatMap(\.columns).filter { $0.role == .time }.map { $0.name.lowercased() }
        do { try prepare(text.comparingInstants(columns: Set(times))) } catch {
            // Retry without the columns: a column's name can appear where `COLLATE` is not allowed, as in `USING
            // (created_at)`.
            try prepare(text.comparingInstants(columns: []))
        }
    }

    private func prepare(_ sql: String) throws(Failure) {
        sqlite3_finalize(statement.take())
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
        let owner = views.first { $0.innerName == view }
        if let owner { viewsRead.insert(owner.name) }
        if action == SQLITE_READ { columnsRead[table, default: []].insert(column) }
        let isAllowed =
            switch action {
            case SQLITE_SELECT, SQLITE_RECURSIVE: true
            // Here `column` is the function's name.
            case SQLITE_FUNCTION: owner != nil || !Self.forbiddenFunctions.contains(column)
            case SQLITE_READ: owner != nil || mayRead(table, column: column, in: schema)
            default: false
            }
        if !isAllowed { stop = .forbidden }
        return isAllowed
    }

    private func mayRead(_ table: String, column: String, in schema: String?) -> Bool {
        if schema != "main", views.contains(where: { $0.name.lowercased() == table || $0.innerName == table }) {
            return true
        }
        if table == "json_each" || table == "json_tree" { return true }
        // SQLite passes an empty column name when rows are only counted. It does so for a WITH clause too, so allow any
        // name that is not a real table.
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
        // SQLite rejects a write to a view before it calls the authorizer, and has no separate error code for that.
        if message.hasPrefix("cannot modify") { return .forbidden }
        if code == SQLITE_ERROR || code == SQLITE_MISMATCH { return .malformed(message) }
        do { try database.check(code) } catch { return .storage(error) }
        return .malformed(message)
    }

    private static func from(_ pointer: UnsafeMutableRawPointer?) -> GuardedQuery? {
        pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }
}
