package import StrataCSQLite

/// SQLITE_TRANSIENT, which Swift does not import.
package var copying: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }

/// An argument of a statement. Values are always bound, never spliced into SQL.
public enum SQLValue: Sendable {
    case integer(Int?)
    case text(String?)
    case blob([UInt8]?)

    /// 1 or 0, since SQLite has no Boolean type.
    public static func flag(_ value: Bool) -> SQLValue { .integer(value ? 1 : 0) }

    func bind(to statement: OpaquePointer?, at index: Int32) -> Int32 {
        switch self {
        case .integer(let value?): return sqlite3_bind_int64(statement, index, Int64(value))
        case .text(let text?): return sqlite3_bind_text(statement, index, text, Int32(text.utf8.count), copying)
        case .blob(let bytes?) where bytes.isEmpty: return sqlite3_bind_zeroblob(statement, index, 0)
        case .blob(let bytes?): return sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copying)
        case .integer(nil), .text(nil), .blob(nil): return sqlite3_bind_null(statement, index)
        }
    }
}

/// The result of a query, read one row at a time.
public final class Rows {
    /// How a value is stored. Numbers and text are both `other`.
    public enum Kind {
        case null, blob, other
    }

    private let statement: OpaquePointer?
    private let sql: String
    private let database: Database

    init(statement: OpaquePointer?, sql: String, database: Database) {
        self.statement = statement
        self.sql = sql
        self.database = database
    }

    deinit { database.recycle(statement, sql: sql) }

    /// Moves to the next row, and tells whether there is one.
    public func next() throws(StorageError) -> Bool {
        let code = sqlite3_step(statement)
        try database.check(code)
        return code == SQLITE_ROW
    }

    /// Reads all remaining rows.
    public func map<Value>(_ read: (Rows) throws(StorageError) -> Value) throws(StorageError) -> [Value] {
        var values: [Value] = []
        while try next() { values.append(try read(self)) }
        return values
    }

    /// Whether the current row has NULL there. Columns count from 0, here and in the other readers.
    public func isNull(_ column: Int32) -> Bool { sqlite3_column_type(statement, column) == SQLITE_NULL }
    /// NULL reads as 0.
    public func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    /// NULL reads as empty, and bytes that are not UTF-8 as U+FFFD.
    public func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }
    /// Nil for NULL.
    public func optionalText(_ column: Int32) -> String? { isNull(column) ? nil : text(column) }
    /// A copy of the bytes, which outlasts the row. NULL reads as empty.
    public func blob(_ column: Int32) -> [UInt8] { Array(bytes(column)) }

    /// Ask before reading the value, since a read may convert it.
    public func kind(_ column: Int32) -> Kind {
        switch sqlite3_column_type(statement, column) {
        case SQLITE_NULL: .null
        case SQLITE_BLOB: .blob
        default: .other
        }
    }

    /// They last only until the next row.
    public func bytes(_ column: Int32) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(
            start: sqlite3_column_blob(statement, column), count: Int(sqlite3_column_bytes(statement, column)))
    }
}

extension String {
    /// As the name of a table or a column, whatever characters it has.
    package var asSQLName: String { "\"" + replacing("\"", with: "\"\"") + "\"" }
    /// As a string literal, for the few places where a value cannot be bound.
    package var asSQLText: String { "'" + replacing("'", with: "''") + "'" }
}
