import Foundation
import StrataInfrastructure

/// The demo server's SQLite database. There is one connection, which one thread uses at a time.
final class Store: Sendable {
    /// A random id for this database. Feed cursors include it, so a cursor from an earlier database is rejected.
    let epoch: String
    private let database: Guarded<Database>

    let collections: [DemoTable]

    init(folder: String, collections: [DemoTable], samples: DemoServer.Samples?) throws(StorageError) {
        self.collections = collections
        let path = folder + "/server.sqlite"
        let database: Database
        do { database = try Database(path: path, migrations: Self.migrations) } catch {
            // The built-in server starts with every command, so reading must still work on a full or read-only disk.
            guard error.reason == .full || error.reason == .readOnly, Files.exists(path) else { throw error }
            database = try Database.readOnly(path: path, migrations: Self.migrations)
        }
        func storedEpoch() throws(StorageError) -> String? { try database.row("SELECT epoch FROM instance")?.text(0) }
        if try storedEpoch() == nil {
            try database.transaction { () throws(StorageError) in
                guard try storedEpoch() == nil else { return }
                try database.run("INSERT INTO instance VALUES (?)", [.text(Digest.randomBytes(4).hex)])
                let user = try Seed.addAccount(to: database)
                guard let samples else { return }
                let items = try Seed.plantCatalogue(for: user, among: collections, in: database)
                try Seed.plant(samples.others(items), for: user, among: collections, in: database)
            }
        }
        epoch = try storedEpoch() ?? ""
        self.database = Guarded(database)
    }

    func execute(_ sql: String) throws(StorageError) {
        try database.update { database throws(StorageError) in try database.execute(sql) }
    }

    /// `work` may throw a `Problem` to reject the request. Any other error is treated as a database failure (500).
    func read<Value>(_ work: (Database) throws -> Value) throws(Problem) -> Value {
        do { return try database.holding { try work($0) } } catch {
            throw error as? Problem ?? Problem(500, "The server's database failed.")
        }
    }

    func write<Value>(_ work: (Database) throws -> Value) throws(Problem) -> Value {
        try read { database in try database.transaction({ try work(database) }, storageFailure: { $0 as any Error }) }
    }

    /// Formats a date in RFC 3339. The width is fixed, so timestamps can be sorted as text.
    static func timestamp(_ date: Date = Date()) -> String {
        let microseconds = Int(date.timeIntervalSince1970 * 1e6)
        var seconds = time_t(microseconds / 1_000_000)
        var parts = tm()
        var text = [UInt8](repeating: 0, count: 32)
        let length = strftime(&text, text.count, "%Y-%m-%dT%H:%M:%S.", gmtime_r(&seconds, &parts))
        return String(decoding: text[..<length], as: UTF8.self)
            + String(1_000_000 + microseconds % 1_000_000).dropFirst() + "Z"
    }

    private static let migrations = [
        Database.Migration(
            "accounts, items and faults",
            """
            CREATE TABLE instance (epoch TEXT NOT NULL);
            CREATE TABLE users (
                id INTEGER PRIMARY KEY, login TEXT NOT NULL UNIQUE, email TEXT NOT NULL, name TEXT NOT NULL, bio TEXT,
                pro INTEGER NOT NULL, registered TEXT NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL);
            CREATE TABLE tokens (
                digest BLOB PRIMARY KEY, user INTEGER NOT NULL, session TEXT NOT NULL, expires INTEGER, parent BLOB);
            CREATE INDEX tokens_by_session ON tokens (session);

            CREATE TABLE items (
                change INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, user INTEGER NOT NULL, json TEXT,
                name TEXT, price INTEGER, category TEXT, search_text TEXT, created_at TEXT, updated_at TEXT);
            CREATE INDEX items_by_change ON items (user, change);
            CREATE INDEX items_by_age ON items (user, created_at, id) WHERE created_at IS NOT NULL;
            CREATE TABLE pictures (item TEXT PRIMARY KEY, type TEXT NOT NULL, etag TEXT NOT NULL, bytes BLOB NOT NULL);
            CREATE TABLE replies (
                user INTEGER NOT NULL, key TEXT NOT NULL, status INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE (user, key));
            CREATE TABLE faults (\(Faults.columns));
            """),
        Database.Migration(
            "any collection",
            """
            DROP INDEX items_by_change;
            DROP INDEX items_by_age;
            ALTER TABLE items RENAME TO records;
            ALTER TABLE records ADD COLUMN collection TEXT NOT NULL DEFAULT 'items';
            ALTER TABLE records ADD COLUMN keys TEXT;
            UPDATE records SET keys = json_object('name', name, 'price', price, 'category', category) WHERE json IS NOT NULL;
            ALTER TABLE records DROP COLUMN name;
            ALTER TABLE records DROP COLUMN price;
            ALTER TABLE records DROP COLUMN category;
            CREATE INDEX records_by_change ON records (user, collection, change);
            CREATE INDEX records_by_age ON records (user, collection, created_at, id) WHERE created_at IS NOT NULL;
            """),
    ]
}
