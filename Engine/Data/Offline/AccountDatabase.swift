package import EngineDomain
import Foundation
import StrataData
import StrataDomain
import StrataInfrastructure

/// One account's SQLite database, which holds its outbox and its stored copies. It is opened when first needed.
///
/// It is `@unchecked Sendable` because it wraps a C connection, which only the holder of `lock` uses.
package final class AccountDatabase: @unchecked Sendable {
    private static let fileName = "/items.sqlite"
    private static let urlFileName = "/server-url"
    let tables: [RecordTable]
    private let serverURL: String?
    /// Nil when no one is signed in.
    private let folder: String?
    private let writersLock: String
    private let isSignedIn: @Sendable () -> Bool
    private let lock = RecursiveLock()
    private var connection: Database?
    private var holdsWritersLock = false
    /// Connections for reads that find `connection` in use. Each is taken out while it is used.
    private let spareConnections = Guarded<[Database]>([])

    /// - Parameters:
    ///   - serverURL: Noted beside the database, since the folder's name is only a digest of it.
    ///   - sortsIDsAsNumbers: Whether ids that tie in a sort go by their number, as they do on the server.
    ///   - isSignedIn: A database is created only while this holds, so nothing comes back after another process's logout.
    package init(
        folder: String?, serverURL: String? = nil, writersLock: String, schemas: [Schema], sortsIDsAsNumbers: Bool,
        isSignedIn: @escaping @Sendable () -> Bool
    ) {
        self.folder = folder
        self.serverURL = serverURL
        self.writersLock = writersLock
        self.isSignedIn = isSignedIn
        tables = schemas.map { RecordTable($0, sortsIDsAsNumbers: sortsIDsAsNumbers) }
    }

    package var outbox: any Outbox { SQLiteOutbox(account: self) }
    package var copies: [any StoredCopy] { tables.map { SQLiteStoredCopy(account: self, table: $0) } }

    package func close() {
        spareConnections.update { $0 = [] }
        lock.holding { connection = nil }
    }

    /// For a logout, which holds the writers' lock and may be about another account.
    package static var unsentCounter: LocalFiles.Counter {
        LocalFiles.Counter { folder throws(AppError) in try unsentCount(in: folder) }
    }

    static func serverURL(in folder: String) -> String? {
        (try? Files.readIfPresent(folder + urlFileName)).map { String(decoding: $0, as: UTF8.self) }
    }

    private static func unsentCount(in folder: String) throws(AppError) -> Int {
        guard Files.exists(folder + fileName) else { return 0 }
        return try storing { () throws(StorageError) in
            try Database(path: folder + fileName, migrations: StoredFormat.migrations).unsentCount()
        }
    }

    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try holdingWritersLock { () throws(AppError) in try database().transaction(work, storageFailure: \.mapped) }
    }

    /// As `atomically`, without waiting for the disk. A power cut may take the commit back, but only whole, and only
    /// if no later one was flushed.
    func atomicallyUnflushed(_ work: () throws(AppError) -> Void) throws(AppError) {
        try holdingWritersLock { () throws(AppError) in
            let database = try database()
            try storing { () throws(StorageError) in try database.execute("PRAGMA synchronous = NORMAL") }
            let result = Result { () throws(AppError) in try database.transaction(work, storageFailure: \.mapped) }
            // The outbox must never be written through a connection that does not flush.
            if (try? database.execute("PRAGMA synchronous = FULL")) == nil { connection = nil }
            try result.get()
        }
    }

    /// For work that can be left undone. It throws, and does not wait, if another transaction is writing.
    func writeIfFree(_ work: (Database) throws(StorageError) -> Void) throws(AppError) {
        let held = try shareWritersLock()
        defer { held?.release() }
        let database = try open()
        try storing { () throws(StorageError) in
            try database.execute("PRAGMA busy_timeout = 0")
            try database.transaction { () throws(StorageError) in try work(database) }
        }
    }

    func read<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try withDatabase { database throws(AppError) in try storing { () throws(StorageError) in try work(database) } }
    }

    func write<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try atomically { () throws(AppError) in try read(work) }
    }

    /// For reading. It never waits for another thread's transaction, and then sees what was committed before that.
    func withDatabase<Value>(_ work: (Database) throws(AppError) -> Value) throws(AppError) -> Value {
        if let value = try lock.holdingIfFree({ () throws(AppError) in try work(try readable(self.database)) }) {
            return value
        }
        let spare = spareConnections.update { $0.popLast() }
        let database = if let spare, !spare.hasMoved { spare } else { try readable(open) }
        defer { if !database.isSnapshot { spareConnections.update { $0.append(database) } } }
        return try work(database)
    }

    /// For reading. It is the caller's own.
    func newConnection() throws(AppError) -> Database { try readable(open) }

    /// Falls back to a way of reading that works on a disk that is full or read-only.
    private func readable(_ open: () throws(AppError) -> Database) throws(AppError) -> Database {
        do { return try open() } catch {
            guard let folder, case .storage(let problem, _) = error, problem == .full || problem == .readOnly else {
                throw error
            }
            return try storing { () throws(StorageError) in
                let database = try Database.readOnly(
                    path: folder + Self.fileName, migrations: StoredFormat.migrations, shape: shape)
                try database.defineComparisons()
                return database
            }
        }
    }

    /// The account's folder, unless the account has signed out.
    func existingFolder() throws(AppError) -> String {
        guard let folder, Files.exists(folder + Self.fileName) || isSignedIn() else {
            throw .unauthorized(.notSignedIn)
        }
        return folder
    }

    private var shape: Database.Shape {
        Database.Shape(
            fits: { [tables] database throws(StorageError) in try RecordTable.allFit(tables, in: database) },
            adjust: { [tables] database throws(StorageError) in for table in tables { try table.adjust(in: database) } }
        )
    }

    private func database() throws(AppError) -> Database {
        // A logout in another process removes the file, and a write to a removed file would be lost.
        if let connection, !connection.hasMoved { return connection }
        connection = nil
        let database = try open()
        connection = database
        return database
    }

    private func open() throws(AppError) -> Database {
        let held = try shareWritersLock()
        defer { held?.release() }
        let folder = try existingFolder()
        return try storing { () throws(StorageError) in
            let database = try Database(path: folder + Self.fileName, migrations: StoredFormat.migrations, shape: shape)
            try database.defineComparisons()
            // The note only improves a message, so a full disk must not stop the database from opening.
            if let serverURL, !Files.exists(folder + Self.urlFileName) {
                try? Files.writePrivately(Data(serverURL.utf8), to: folder + Self.urlFileName)
            }
            return database
        }
    }

    private func shareWritersLock() throws(AppError) -> FileLock? {
        guard folder != nil else { return nil }
        return try storing { () throws(StorageError) in try FileLock.acquireBriefly(writersLock, shared: true) }
    }

    private func holdingWritersLock<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try lock.holding { () throws(AppError) in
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
