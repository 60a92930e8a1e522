import Foundation
import StrataCSQLite

/// One connection to a SQLite database that other processes may use too. It is not thread-safe: its owner locks.
public final class Database {
    /// One step of a schema. The schema's version is the number of steps applied, so a released step never changes.
    public struct Migration: Sendable {
        /// A label for people. It is not stored in the database.
        public let name: String
        let sql: String

        /// `sql` may hold several statements, which take no arguments.
        public init(_ name: String, _ sql: String) {
            self.name = name
            self.sql = sql
        }
    }

    /// The part of a schema that follows from the program, such as a table for each of its collections. It is adjusted
    /// in the same transaction as the migrations.
    public struct Shape {
        let fits: (Database) throws(StorageError) -> Bool
        let adjust: (Database) throws(StorageError) -> Void

        /// `fits` is asked on opening, and must only read. `adjust` runs if it says no, and after any migration.
        public init(
            fits: @escaping (Database) throws(StorageError) -> Bool,
            adjust: @escaping (Database) throws(StorageError) -> Void
        ) {
            self.fits = fits
            self.adjust = adjust
        }
    }

    /// Hashes by length alone, since hashing a whole statement takes as long as running a simple one.
    private struct SQL: Hashable {
        let text: String

        func hash(into hasher: inout Hasher) { hasher.combine(text.utf8.count) }
    }

    private static let busyTimeoutInMilliseconds: Int32 = 30_000
    /// SQLITE_IOERR_WRITE, which Swift does not import.
    private static let failedWrite = SQLITE_IOERR | 3 << 8
    private static let setUpOnce: Void = { _ = sqlite3_stop_counting_memory() }()
    /// The file that it was opened for, which its errors name.
    public let path: String
    /// Set by `readOnly`.
    public private(set) var isSnapshot = false
    package private(set) var handle: OpaquePointer?
    private var idleStatements: [SQL: OpaquePointer] = [:]
    private var depth = 0
    /// Whether this class flushes the log after a commit, because the system's SQLite does not.
    var flushesLog = !System.sqliteFlushesCommits

    private init(at path: String, as location: String, flags: Int32, vfs: String? = nil) throws(StorageError) {
        self.path = path
        _ = Self.setUpOnce
        try check(sqlite3_open_v2(location, &handle, flags | SQLITE_OPEN_NOMUTEX, vfs))
        sqlite3_busy_timeout(handle, Self.busyTimeoutInMilliseconds)
        try define("folded", arguments: 1) { .text(String(decoding: $0[0], as: UTF8.self).folded) }
    }

    /// Opens or creates the database, and migrates it. One from a newer version is refused before anything is written.
    public convenience init(path: String, migrations: [Migration], shape: Shape? = nil) throws(StorageError) {
        if !Files.exists(path) { try Self.create(path, migrations: migrations, shape: shape) }
        try Self.refuseIfCutShort(path)
        try self.init(at: path, as: path, flags: SQLITE_OPEN_READWRITE)
        try migrate(migrations, shape)
    }

    /// For a disk that is full or read-only, where SQLite cannot make the side files that readers usually need.
    /// It takes no lock, so keep it for one read only.
    public static func readOnly(path: String, migrations: [Migration], shape: Shape? = nil) throws(StorageError)
        -> Database
    {
        let copy = try Database(at: path, as: ":memory:", flags: SQLITE_OPEN_READWRITE)
        if Files.exists(path) {
            try refuseIfCutShort(path)
            let hasLog = Files.size(of: path + "-wal") ?? 0 > 0
            let location = "file:" + path.percentEncoded + (hasLog ? "" : "?immutable=1")
            let file = try Database(
                at: path, as: location, flags: SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, vfs: "unix-none")
            // In this mode the log's index is kept in memory.
            try file.execute("PRAGMA locking_mode = EXCLUSIVE")
            file.isSnapshot = true
            if try file.isUpToDate(migrations, shape) { return file }
            let backup = sqlite3_backup_init(copy.handle, "main", file.handle, "main")
            sqlite3_backup_step(backup, -1)
            try copy.check(sqlite3_backup_finish(backup))
        }
        try copy.migrate(migrations, shape)
        try copy.execute("PRAGMA query_only = 1")
        copy.isSnapshot = true
        return copy
    }

    deinit {
        for statement in idleStatements.values { sqlite3_finalize(statement) }
        sqlite3_close(handle)
    }

    /// Whether the file has been removed or replaced since it was opened, so that a write to it would be lost.
    public var hasMoved: Bool {
        var moved: Int32 = 0
        return depth == 0 && sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved) == SQLITE_OK
            && moved != 0
    }

    /// Runs statements that take no arguments.
    public func execute(_ sql: String) throws(StorageError) { try check(sqlite3_exec(handle, sql, nil, nil, nil)) }

    /// Runs one statement, and returns how many rows it changed.
    @discardableResult
    public func run(_ sql: String, _ arguments: [SQLValue] = []) throws(StorageError) -> Int {
        let rows = try query(sql, arguments)
        while try rows.next() {}
        return Int(sqlite3_changes(handle))
    }

    /// The rowid of the latest insert on this connection, or 0 if there has been none.
    public var lastRowID: Int { Int(sqlite3_last_insert_rowid(handle)) }

    /// Binds `arguments` in order. Nothing runs until a row is asked for, and the statement is kept for reuse.
    public func query(_ sql: String, _ arguments: [SQLValue] = []) throws(StorageError) -> Rows {
        var statement = idleStatements.removeValue(forKey: SQL(text: sql))
        if statement == nil { try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil)) }
        let rows = Rows(statement: statement, sql: sql, database: self)
        for (index, argument) in arguments.enumerated() {
            try check(argument.bind(to: statement, at: Int32(index + 1)))
        }
        return rows
    }

    /// The first row, positioned for reading, or nil if there is none.
    public func row(_ sql: String, _ arguments: [SQLValue] = []) throws(StorageError) -> Rows? {
        let rows = try query(sql, arguments)
        return try rows.next() ? rows : nil
    }

    /// Commits `work` whole or not at all, for work that throws only `StorageError`.
    public func transaction<Value>(_ work: () throws(StorageError) -> Value) throws(StorageError) -> Value {
        try transaction(work, storageFailure: { $0 })
    }

    /// Commits `work` whole or not at all. A transaction inside another is part of it.
    public func transaction<Value, Failure>(
        _ work: () throws(Failure) -> Value, storageFailure: (StorageError) -> Failure
    ) throws(Failure) -> Value {
        guard depth == 0 else { return try work() }
        do { try run("BEGIN IMMEDIATE") } catch { throw storageFailure(error) }
        depth = 1
        let changesBefore = sqlite3_total_changes(handle)
        defer {
            depth = 0
            if sqlite3_get_autocommit(handle) == 0 { sqlite3_exec(handle, "ROLLBACK", nil, nil, nil) }
        }
        let value = try work()
        do {
            try run("COMMIT")
            if flushesLog, sqlite3_total_changes(handle) != changesBefore { try flushLog() }
        } catch { throw storageFailure(error) }
        return value
    }

    /// It opens only the log. Closing a descriptor of the database's own file would drop SQLite's locks on that.
    private func flushLog() throws(StorageError) {
        // A value below 2 means that the owner has chosen not to wait for the disk.
        guard try row("PRAGMA journal_mode")?.text(0) == "wal", try row("PRAGMA synchronous")?.integer(0) ?? 0 >= 2
        else { return }
        try OpenFile(path + "-wal", flags: O_RDWR).synchronize()
    }

    func recycle(_ statement: OpaquePointer?, sql: String) {
        sqlite3_reset(statement)
        if let statement { sqlite3_finalize(idleStatements.updateValue(statement, forKey: SQL(text: sql))) }
    }

    package func check(_ code: Int32, file: String = #fileID, line: Int = #line) throws(StorageError) {
        let reason: StorageError.Reason
        switch code & 0xFF {
        case SQLITE_OK, SQLITE_ROW, SQLITE_DONE: return
        case SQLITE_FULL: reason = .full
        case SQLITE_READONLY, SQLITE_PERM: reason = .readOnly
        case SQLITE_CORRUPT, SQLITE_NOTADB: reason = .damaged
        case SQLITE_BUSY, SQLITE_LOCKED: reason = .busy
        case SQLITE_CANTOPEN where access(Files.folder(of: path), W_OK) != 0: reason = .readOnly
        // SQLite does not keep the system's error for a write that fails in a commit, as it does over a disk quota.
        case SQLITE_IOERR
        where sqlite3_extended_errcode(handle) == Self.failedWrite && StorageError.Reason(errno: errno) == .full:
            reason = .full
        case SQLITE_CANTOPEN, SQLITE_IOERR:
            let cause = StorageError.Reason(errno: sqlite3_system_errno(handle))
            reason = cause == .missing ? .other : cause
        default: reason = .other
        }
        throw StorageError(reason, path: path, cause: String(cString: sqlite3_errmsg(handle)), file: file, line: line)
    }

    private func version(atMost newest: Int) throws(StorageError) -> Int {
        let version = try row("PRAGMA user_version")?.integer(0) ?? 0
        guard version >= 0 else { throw StorageError(.damaged, path: path, cause: "schema version \(version)") }
        guard version <= newest else {
            throw StorageError(.newerVersion, path: path, cause: "schema version \(version)")
        }
        return version
    }

    private func isUpToDate(_ migrations: [Migration], _ shape: Shape?) throws(StorageError) -> Bool {
        guard try version(atMost: migrations.count) == migrations.count else { return false }
        return try shape?.fits(self) != false
    }

    private func migrate(_ migrations: [Migration], _ shape: Shape?) throws(StorageError) {
        let isUpToDate = try isUpToDate(migrations, shape)
        // On Darwin, `fullfsync` keeps the writes in order. Elsewhere it changes nothing.
        try execute("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 4194304")
        guard !isUpToDate else { return }
        try transaction { () throws(StorageError) in
            for migration in migrations.dropFirst(try version(atMost: migrations.count)) { try execute(migration.sql) }
            try shape?.adjust(self)
            try execute("PRAGMA user_version = \(migrations.count)")
        }
        try execute("PRAGMA journal_mode = WAL")
    }

    /// A database gets its name only when it is whole, so an empty one is never a new one.
    private static func create(_ path: String, migrations: [Migration], shape: Shape?) throws(StorageError) {
        let lock = try FileLock.acquireBriefly(path + ".lock")
        defer { lock.release() }
        guard !Files.exists(path) else { return }
        let draft = path + ".new"
        for suffix in ["", "-journal", "-wal", "-shm"] { try Files.remove(draft + suffix) }
        // SQLite would create the file 0644, and gives its side files the same mode.
        _ = try OpenFile(private: draft, flags: O_WRONLY)
        try Database(at: path, as: draft, flags: SQLITE_OPEN_READWRITE).migrate(migrations, shape)
        // The log of a database that was moved aside must not be replayed into this one.
        rename(path + "-wal", path + "-wal.old")
        guard rename(draft, path) == 0 else { throw StorageError(errno: errno, path: path) }
    }

    /// SQLite would take a file that is shorter than its smallest page for a new database, and delete its log.
    private static func refuseIfCutShort(_ path: String) throws(StorageError) {
        guard let size = Files.size(of: path), size < 512 else { return }
        throw StorageError(.damaged, path: path, cause: "it has \(size) bytes")
    }
}
