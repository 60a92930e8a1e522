import Foundation
package import StrataStorage
package import StrataSyncCore

/// One account's SQLite database, which holds its outbox and its stored copies. It is opened when first needed.
///
/// It is `@unchecked Sendable` because it wraps a C connection, which only the holder of `lock` uses.
package final class AccountDatabase: @unchecked Sendable {
    private static let fileName = "/items.sqlite"
    private static let urlFileName = "/server-url"
    package let tables: [RecordTable]
    private let serverURL: String?
    /// Nil when no one is signed in.
    private let folder: String?
    private let writersLock: String
    private let isSignedIn: @Sendable () -> Bool
    private let prepare: @Sendable (Database, [RecordTable]) throws -> Void
    private let lock = RecursiveLock()
    private var connection: Database?
    private var holdsWritersLock = false
    /// Connections for reads while `connection` is in use. A connection is removed from this pool while a read uses it.
    private let spareConnections = Guarded<[Database]>([])

    /// - Parameters:
    ///   - serverURL: Saved in a file beside the database, because the folder's name is only a hash of the URL.
    ///   - idOrder: The order of records that are equal in a sort.
    ///   - isSignedIn: A database is created only while this returns true, so that it is not recreated after a logout
    ///     in another process.
    ///   - prepare: Runs on each new connection that can write.
    package init(
        folder: String?, serverURL: String? = nil, writersLock: String, schemas: [Schema], idOrder: RecordTable.IDOrder,
        prepare: @escaping @Sendable (Database, [RecordTable]) throws -> Void = { _, _ in },
        isSignedIn: @escaping @Sendable () -> Bool
    ) {
        self.prepare = prepare
        self.folder = folder
        self.serverURL = serverURL
        self.writersLock = writersLock
        self.isSignedIn = isSignedIn
        tables = schemas.map { RecordTable($0, idOrder: idOrder) }
    }

    package var outbox: any Outbox { SQLiteOutbox(account: self) }
    package var copies: [any StoredCopy] { tables.map { SQLiteStoredCopy(account: self, table: $0) } }

    package func close() {
        spareConnections.update { $0 = [] }
        lock.holding { connection = nil }
    }

    package static func serverURL(in folder: String) -> String? {
        (try? Files.readIfPresent(folder + urlFileName)).map { String(decoding: $0, as: UTF8.self) }
    }

    /// Counts the outbox entries in any account's folder. The caller must hold the writers' lock.
    package static func unsentCount(in folder: String) throws(StorageError) -> Int {
        guard Files.exists(folder + fileName) else { return 0 }
        return try Database(path: folder + fileName, migrations: StoredFormat.migrations).row(
            "SELECT count(*) FROM outbox")?.integer(0) ?? 0
    }

    package func atomically<Value>(_ work: () throws -> Value) throws -> Value {
        try holdingWritersLock { try database().transaction(work, storageFailure: { $0 }) }
    }

    /// Like `atomically`, but does not wait for the disk. A power cut can undo the whole commit, unless a later commit
    /// was flushed.
    func atomicallyUnflushed(_ work: () throws -> Void) throws {
        try holdingWritersLock {
            let database = try database()
            // A checkpoint waits for the disk too, so checkpoints run a quarter as often.
            try database.execute("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000")
            let result = Result { try database.transaction(work, storageFailure: { $0 }) }
            // The outbox must never be written through a connection that does not flush.
            let usual = "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1000"
            if (try? database.execute(usual)) == nil { connection = nil }
            try result.get()
        }
    }

    /// For optional work. It throws instead of waiting if another transaction is writing.
    func writeIfFree(_ work: (Database) throws(StorageError) -> Void) throws {
        let held = try shareWritersLock()
        defer { held?.release() }
        let database = try open()
        try database.execute("PRAGMA busy_timeout = 0")
        try database.transaction { () throws(StorageError) in try work(database) }
    }

    /// Runs one statement in its own transaction, or in the current one.
    package func run(_ sql: String, _ arguments: [SQLValue] = []) throws {
        _ = try write { try $0.run(sql, arguments) }
    }

    package func table(named name: String) -> RecordTable? { tables.first { $0.schema.name.plural == name } }

    package func write<Value>(_ work: (Database) throws -> Value) throws -> Value {
        try atomically { try read(work) }
    }

    /// A read never waits for another thread's transaction. It sees what was committed before that transaction began.
    package func read<Value>(_ work: (Database) throws -> Value) throws -> Value {
        if let value = try lock.holdingIfFree({ try work(try readable(self.database)) }) {
            return value
        }
        let spare = spareConnections.update { $0.popLast() }
        let database = if let spare, !spare.hasMoved { spare } else { try readable(open) }
        defer { if !database.isSnapshot { spareConnections.update { $0.append(database) } } }
        return try work(database)
    }

    /// A new connection for reading, which only the caller uses.
    package func newConnection() throws -> Database { try readable(open) }

    /// Falls back to a read-only connection if the disk is full or read-only.
    private func readable(_ open: () throws -> Database) throws -> Database {
        do { return try open() } catch let error as StorageError
            where error.reason == .full || error.reason == .readOnly
        {
            guard let folder else { throw error }
            let database = try Database.readOnly(
                path: folder + Self.fileName, migrations: StoredFormat.migrations, shape: shape)
            try database.defineComparisons()
            return database
        }
    }

    /// The account's folder, unless the account has signed out.
    package func existingFolder() throws -> String {
        guard let folder, Files.exists(folder + Self.fileName) || isSignedIn() else {
            throw SyncError.unauthorized()
        }
        return folder
    }

    private var shape: Database.Shape {
        Database.Shape(
            fits: { [tables] database throws(StorageError) in try RecordTable.allFit(tables, in: database) },
            adjust: { [tables] database throws(StorageError) in for table in tables { try table.adjust(in: database) } }
        )
    }

    private func database() throws -> Database {
        // A logout in another process removes the file, and a write to a removed file would be lost.
        if let connection, !connection.hasMoved { return connection }
        connection = nil
        let database = try open()
        connection = database
        return database
    }

    private func open() throws -> Database {
        let held = try shareWritersLock()
        defer { held?.release() }
        let folder = try existingFolder()
        let database = try Database(path: folder + Self.fileName, migrations: StoredFormat.migrations, shape: shape)
        try database.defineComparisons()
        try prepare(database, tables)
        // The URL file only improves a message, so a full disk must not stop the database from opening.
        if let serverURL, !Files.exists(folder + Self.urlFileName) {
            try? Files.writePrivately(Data(serverURL.utf8), to: folder + Self.urlFileName)
        }
        return database
    }

    private func shareWritersLock() throws -> FileLock? {
        guard folder != nil else { return nil }
        return try FileLock.acquireBriefly(writersLock, shared: true)
    }

    private func holdingWritersLock<Value>(_ work: () throws -> Value) throws -> Value {
        try lock.holding {
            guard !holdsWritersLock else { return try work() }
            let held = try shareWritersLock()
            holdsWritersLock = true
            var isCommitted = false
            defer {
                holdsWritersLock = false
                held?.release()
                for table in tables { table.endTransaction(isCommitted: isCommitted) }
            }
            let value = try work()
            isCommitted = true
            return value
        }
    }
}
