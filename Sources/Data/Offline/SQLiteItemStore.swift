import Domain
import Foundation
import Infrastructure

/// One account's stored copy and outbox, in one SQLite database that is opened when it is first needed.
///
/// It is `@unchecked Sendable` because it wraps a C connection, which only the holder of `lock` uses.
final class SQLiteItemStore: ItemStore, @unchecked Sendable {
    /// Nil when no one is signed in.
    let folder: String?
    /// Whether ids that are numbers sort as numbers, as they do on the server.
    let hasNumberIDs: Bool
    private let writersLock: String
    private let isSignedIn: @Sendable () -> Bool
    private let lock = RecursiveLock()
    private var connection: Database?
    private var holdsWritersLock = false
    private var path: String? { folder.map { $0 + "/items.sqlite" } }

    /// A database is created only while `isSignedIn`, so that nothing comes back after a logout in another process.
    init(folder: String?, writersLock: String, hasNumberIDs: Bool = false, isSignedIn: @escaping @Sendable () -> Bool) {
        self.folder = folder
        self.writersLock = writersLock
        self.hasNumberIDs = hasNumberIDs
        self.isSignedIn = isSignedIn
    }

    var exists: Bool { path.map(Files.exists) == true }

    func close() { lock.holding { connection = nil } }

    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try holdingWritersLock(shared: true) { () throws(AppError) in
            try database().transaction(work, storageFailure: \.mapped)
        }
    }

    func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try holdingWritersLock(shared: false, work)
    }

    func takeSendingTurn() async throws(AppError) -> any SendingTurn {
        struct Turn: SendingTurn {
            let lock: FileLock

            func end() { lock.release() }
        }
        guard let folder, exists || isSignedIn() else { throw .unauthorized(.notSignedIn) }
        do { return Turn(lock: try await FileLock.acquire(folder + "/sending.lock")) } catch { throw error.mapped }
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
                guard let path, case .storage(let fault, _) = error, fault == .full || fault == .readOnly else {
                    throw error
                }
                database = try storing { () throws(StorageError) in
                    try Database.readOnly(path: path, migrations: StoreSchema.migrations)
                }
            }
            return try work(database)
        }
    }

    private func database() throws(AppError) -> Database {
        // A logout in another process removes the file, and a write to a removed file would be lost.
        if let connection, !connection.hasMoved { return connection }
        connection = nil
        let database = try holdingWritersLock(shared: true) { () throws(AppError) in
            guard let path, exists || isSignedIn() else { throw .unauthorized(.notSignedIn) }
            return try storing { () throws(StorageError) in try Database(path: path, migrations: StoreSchema.migrations)
            }
        }
        connection = database
        return database
    }

    private func holdingWritersLock<Value>(shared: Bool, _ work: () throws(AppError) -> Value) throws(AppError) -> Value
    {
        try lock.holding { () throws(AppError) in
            guard folder != nil, !holdsWritersLock else { return try work() }
            let held = try storing { () throws(StorageError) in try FileLock.acquireBriefly(writersLock, shared: shared)
            }
            holdsWritersLock = true
            defer {
                holdsWritersLock = false
                held.release()
            }
            return try work()
        }
    }
}
