import Foundation
import StrataStorage
package import StrataSyncCore

/// The database of an app that uses the library directly. It adds what such an app needs to an `AccountDatabase`: ids that
/// never change, values that stay on the device, indexes, and listings that can resume.
package struct StandaloneDatabase: Sendable {
    let account: AccountDatabase
    private let folder: String

    /// Opens or creates the database in a subfolder of `folder`. No other file in `folder` is ever touched.
    package init(folder: String, schemas: [Schema]) throws {
        self.folder = folder + "/StrataSync"
        account = AccountDatabase(
            folder: self.folder + "/store", writersLock: self.folder + "/writers.lock", schemas: schemas,
            idOrder: .shortestFirst,
            prepare: { database, tables in
                try database.execute(Self.firstIDTables + Self.deviceValueTables + Self.listingTables)
                // With SQLite's usual cache of 2 MB, a query that has no index would read most pages from the file again.
                try database.execute("PRAGMA cache_size = -8192")
                for table in tables { try table.updateIndexes(in: database) }
            }, isSignedIn: { true })
        try Files.remove(self.folder + "/erased")
        _ = try account.outbox.count()
    }

    package var outbox: any Outbox { account.outbox }
    package var copies: [any StoredCopy] { account.copies }

    /// Removes all data. The next use creates an empty database.
    package func erase() throws {
        account.close()
        let lock = try FileLock.acquireBriefly(folder + "/writers.lock")
        // A crash must not leave a database without its log, so the files are first moved away in one step.
        let hasMoved = rename(folder + "/store", folder + "/erased") == 0 || errno == ENOENT
        let error = StorageError(errno: errno, path: folder)
        lock.release()
        guard hasMoved else { throw error }
        account.close()
        for table in account.tables { table.changes.send() }
        try Files.remove(folder + "/erased")
    }

    func table(of schema: Schema) throws -> RecordTable {
        guard let table = account.tables.first(where: { $0.schema == schema }) else {
            throw SyncError.noCollection(schema.name.plural)
        }
        return table
    }
}

extension RecordTable {
    /// Creates an index for each indexed field, and drops the indexes that are no longer wanted.
    fileprivate func updateIndexes(in database: Database) throws {
        let prefix = "index on \(schema.name.plural)\u{1F}"
        let present = try database.query(
            "SELECT name FROM sqlite_master WHERE type = 'index' AND instr(name, ?) = 1", [.text(prefix)]
        ).map { $0.text(0) }
        let wanted = Dictionary(uniqueKeysWithValues: schema.fields.filter(\.isIndexed).map { (prefix + $0.name, $0) })
        for index in present where wanted[index] == nil {
            try database.execute("DROP INDEX IF EXISTS \(index.asSQLName)")
        }
        for (index, field) in wanted where !present.contains(index) {
            try database.execute(
                "CREATE INDEX IF NOT EXISTS \(index.asSQLName) ON \(name) (\(field.column), \(orderOfIDs))")
        }
    }
}
