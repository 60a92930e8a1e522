import Foundation
import StrataCSQLite

/// The baseline: the least that an app could do, with prepared statements on the calling thread. It keeps no server copy
/// beside an edit, so it could not merge. It has Strata's cache size, and like Strata it flushes edits but not pages.
final class WithSQLite: OfflineStore {
    private let server: Server
    private var connection: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]
    private let encoder = JSONEncoder()

    init(server: Server, folder: URL) throws {
        self.server = server
        try require(sqlite3_open(folder.path + "/baseline.sqlite", &connection) == SQLITE_OK)
        let schema = """
            PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA cache_size = -8192;
            CREATE TABLE item (id TEXT PRIMARY KEY, name, price, category, description, tags, version, created, updated);
            CREATE INDEX by_name ON item (name);
            CREATE TABLE outbox (number INTEGER PRIMARY KEY, key, body)
            """
        try require(sqlite3_exec(connection, schema, nil, nil, nil) == SQLITE_OK)
    }

    func firstSync() async throws {
        try run("PRAGMA synchronous = NORMAL")
        try await server.forEachPage { items in
            try run("BEGIN")
            for item in items {
                let tags = item.tags.joined(separator: "\n")
                let values = [item.id, item.name, item.price, item.category, item.description, tags]
                try run(
                    "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    values + [String(item.version), item.createdAt, item.updatedAt])
            }
            try run("COMMIT")
        }
        try run("PRAGMA synchronous = FULL")
    }

    func allRows() throws -> [ItemJSON] { try run("SELECT * FROM item") }

    func screen() throws -> [ItemJSON] {
        try run("SELECT * FROM item WHERE category = ? ORDER BY name LIMIT 50", ["other"])
    }

    func screenWithoutIndex() throws -> [ItemJSON] {
        try run("SELECT * FROM item WHERE category = ? ORDER BY price LIMIT 50", ["other"])
    }

    func rename(_ row: ItemJSON, to name: String) throws {
        var row = row
        row.name = name
        try run("BEGIN")
        try run("UPDATE item SET name = ? WHERE id = ?", [name, row.id])
        try run("INSERT INTO outbox (key, body) VALUES (?, ?)", [UUID().uuidString, try json(row)])
        try run("COMMIT")
    }

    private func json(_ value: some Encodable) throws -> String {
        String(decoding: try encoder.encode(value), as: UTF8.self)
    }

    @discardableResult
    private func run(_ sql: String, _ arguments: [String?] = []) throws -> [ItemJSON] {
        if statements[sql] == nil {
            try require(sqlite3_prepare_v2(connection, sql, -1, &statements[sql], nil) == SQLITE_OK)
        }
        let statement = statements[sql]
        defer { sqlite3_reset(statement) }
        let copyTheText = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        for (index, argument) in arguments.enumerated() {
            sqlite3_bind_text(statement, Int32(index + 1), argument, -1, copyTheText)
        }
        var items: [ItemJSON] = []
        while case let status = sqlite3_step(statement), status != SQLITE_DONE {
            try require(status == SQLITE_ROW)
            items.append(item(in: statement))
        }
        return items
    }

    private func item(in statement: OpaquePointer?) -> ItemJSON {
        func optional(_ column: Int32) -> String? { sqlite3_column_text(statement, column).map { String(cString: $0) } }
        func text(_ column: Int32) -> String { optional(column) ?? "" }
        return ItemJSON(
            id: text(0), name: text(1), price: text(2), category: text(3), description: optional(4),
            tags: text(5).utf8.split(separator: 10).map { String(Substring($0)) },
            version: Int(sqlite3_column_int64(statement, 6)), createdAt: text(7), updatedAt: text(8))
    }
}
