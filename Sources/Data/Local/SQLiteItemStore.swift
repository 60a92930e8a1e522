import Domain
import Foundation
import Infrastructure

/// One account's stored copy and outbox, in one SQLite database that is opened when it is first needed.
///
/// It is `@unchecked Sendable` because it wraps a C connection, which only the holder of `lock` uses.
final class SQLiteItemStore: ItemStore, @unchecked Sendable {
    /// Nil when no one is signed in.
    let folder: String?
    private let lock = RecursiveLock()
    private var connection: Database?

    init(folder: String?) { self.folder = folder }

    func close() { lock.holding { connection = nil } }

    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try withDatabase { database throws(AppError) in try database.transaction(work, storageFailure: \.mapped) }
    }

    func takeSendingTurn() async throws(AppError) -> any SendingTurn {
        struct Turn: SendingTurn {
            let lock: FileLock

            func end() { lock.release() }
        }
        guard let folder else { throw .unauthorized(.notSignedIn) }
        do { return Turn(lock: try await FileLock.acquire(folder + "/sending.lock")) } catch { throw error.mapped }
    }

    func read<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try withDatabase { database throws(AppError) in try storing { () throws(StorageError) in try work(database) } }
    }

    func write<Value>(_ work: (Database) throws(StorageError) -> Value) throws(AppError) -> Value {
        try read { database throws(StorageError) in
            try database.transaction { () throws(StorageError) in try work(database) }
        }
    }

    func withDatabase<Value>(_ work: (Database) throws(AppError) -> Value) throws(AppError) -> Value {
        guard let folder else { throw .unauthorized(.notSignedIn) }
        return try lock.holding { () throws(AppError) in try work(try database(in: folder)) }
    }

    private func database(in folder: String) throws(AppError) -> Database {
        // A logout in another process removes the file, and a write to a removed file would be lost.
        if let connection, !connection.hasMoved { return connection }
        connection = nil
        let database = try storing { () throws(StorageError) in
            try Database(path: folder + "/items.sqlite", migrations: StoreSchema.migrations)
        }
        connection = database
        return database
    }
}
