package import Domain
import Foundation
import Infrastructure

/// One account's SQLite database, which holds its outbox and its stored copies. It is opened when first needed.
///
/// It is `@unchecked Sendable` because it wraps a C connection, which only the holder of `lock` uses.
package final class AccountDatabase: @unchecked Sendable {
    private static let fileName = "/items.sqlite"
    let tables: [RecordTable]
    /// Nil when no one is signed in.
    private let folder: String?
    private let writersLock: String
    private let isSignedIn: @Sendable () -> Bool
    private let lock = RecursiveLock()
    private var connection: Database?
    private var holdsWritersLock = false

    /// - Parameters:
    ///   - hasNumberIDs: Whether ids that tie in a sort go by their number, as they do on the server.
    ///   - isSignedIn: A database is created only while this holds, so nothing comes back after another process's logout.
    package init(
        folder: String?, writersLock: String, schemas: [Schema], hasNumberIDs: Bool,
        isSignedIn: @escaping @Sendable () -> Bool
    ) {
        self.folder = folder
        self.writersLock = writersLock
        self.isSignedIn = isSignedIn
        tables = schemas.map { RecordTable($0, hasNumberIDs: hasNumberIDs) }
    }

    package var outbox: any Outbox { SQLiteOutbox(account: self) }
    package var copies: [any StoredCopy] { tables.map { SQLiteStoredCopy(account: self, table: $0) } }

    package func close() { lock.holding { connection = nil } }

    /// For a logout, which holds the writers' lock and may be about another account.
    package static var unsentCounter: LocalFiles.Counter {
        LocalFiles.Counter { folder throws(AppError) in try unsentCount(in: folder) }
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

    func read<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try withDatabase { database throws(AppError) in try storing { () throws(StorageError) in try work(database) } }
    }

    func write<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try atomically { () throws(AppError) in try read(work) }
    }

    /// For reading. It works on a disk that is full or read-only too.
    func withDatabase<Value>(_ work: (Database) throws(AppError) -> Value) throws(AppError) -> Value {
        try lock.holding { () throws(AppError) in
            let database: Database
            do throws(AppError) { database = try self.database() } catch {
                guard let folder, case .storage(let problem, _) = error, problem == .full || problem == .readOnly else {
                    throw error
                }
                database = try storing { () throws(StorageError) in
                    try Database.readOnly(
                        path: folder + Self.fileName, migrations: StoredFormat.migrations, shape: shape)
                }
            }
            return try work(database)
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
        let database = try holdingWritersLock { () throws(AppError) in
            let path = try existingFolder() + Self.fileName
            return try storing { () throws(StorageError) in
                try Database(path: path, migrations: StoredFormat.migrations, shape: shape)
            }
        }
        connection = database
        return database
    }

    private func holdingWritersLock<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try lock.holding { () throws(AppError) in
            guard folder != nil, !holdsWritersLock else { return try work() }
            let held = try storing { () throws(StorageError) in try FileLock.acquireBriefly(writersLock, shared: true) }
            holdsWritersLock = true
            defer {
                holdsWritersLock = false
                held.release()
            }
            return try work()
        }
    }
}
