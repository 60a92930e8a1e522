import EngineDomain
package import StrataData
package import StrataDomain
import StrataInfrastructure
import StrataSyncSQLite

/// The local files of one account, or all local files of one server, including its sign-in.
package struct LocalFiles: LocalData {
    /// Counts the unsent writes in one account's folder.
    package struct Counter: Sendable {
        let count: @Sendable (_ folder: String) throws(AppError) -> Int

        /// Counts the entries in the outbox.
        package static let outbox = Counter { folder throws(AppError) in
            try storing { () throws(StorageError) in try AccountDatabase.unsentCount(in: folder) }
        }
    }

    private let folders: ServerFolders
    private let accountID: String?
    private let session: SessionFiles?
    private let counters: [Counter]

    package init(account id: String, in folders: ServerFolders, counters: [Counter]) {
        self.folders = folders
        self.counters = counters
        accountID = id
        session = nil
    }

    init(server folders: ServerFolders, session: SessionFiles, counters: [Counter]) {
        self.folders = folders
        self.counters = counters
        self.session = session
        accountID = nil
    }

    package func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        let lock = try storing { () throws(StorageError) in try FileLock.acquireBriefly(folders.writersLock) }
        defer { lock.release() }
        return try work()
    }

    package func unsentCount() throws(AppError) -> Int {
        let everyAccount = Files.names(in: folders.accounts).map { folders.accounts + "/" + $0 }
        var count = 0
        for folder in accountID.map({ [folders.data(of: $0)] }) ?? everyAccount {
            for counter in counters { count += try counter.count(folder) }
        }
        return count
    }

    package func erase() throws(AppError) {
        try storing { () throws(StorageError) in
            try session?.end()
            try Files.remove(accountID.map(folders.data) ?? folders.data)
            try Files.remove(accountID.map(folders.cache) ?? folders.cache)
        }
    }
}
