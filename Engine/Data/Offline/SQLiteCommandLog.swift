package import EngineDomain
import Foundation
import StrataInfrastructure
package import StrataSyncSQLite

/// Stores the last two commands, their saved writes, jobs and holds, in the account's database.
package struct SQLiteCommandLog: CommandLog {
    private let account: AccountDatabase

    package init(_ account: AccountDatabase) { self.account = account }

    /// Keeps the previous command too, because the new command may still be withdrawn without writing anything.
    package func logCommand(_ command: LoggedCommand) throws {
        var details = [SQLValue](repeating: .text(nil), count: 5)
        switch command {
        case .writes: break
        case .irreversible(let name): details[0] = .text(name)
        case .correction(let edit, let earlier):
            details[1...] = [
                .text(earlier.collection.plural), OutboxRow.value(of: edit), OutboxRow.value(of: earlier.write),
                OutboxRow.values(of: earlier.state).detail,
            ]
        }
        try account.atomically {
            try account.run("DELETE FROM commands WHERE turn < (SELECT max(turn) FROM commands)")
            try account.run(
                "DELETE FROM sent WHERE NOT EXISTS (SELECT 1 FROM commands WHERE number BETWEEN first_entry AND last_entry)"
            )
            try account.run(
                """
                INSERT INTO commands (first_entry, last_entry, irreversible, collection, correction, earlier, rejection)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                """, (command.entries ?? 0...0).bounds + details)
        }
    }

    package func lastCommand() throws -> LoggedCommand? {
        // The first five columns are in the layout that `OutboxRow.entry` reads.
        let sql = """
            SELECT first_entry, '', earlier, 'rejected', rejection, last_entry, irreversible, collection, correction
            FROM commands ORDER BY turn DESC
            """
        return try account.read { database in
            guard let row = try database.row(sql) else { return nil }
            if let name = row.optionalText(6) { return .irreversible(name) }
            guard let collection = row.optionalText(7) else { return .writes(row.range(0, 5)) }
            guard let schema = account.table(named: collection)?.schema else { return nil }
            return .correction(
                try write(in: row, column: 8, schema, database),
                of: try OutboxRow.entry(from: row, schema: schema, in: database))
        }
    }

    package func forgetCommand(of entry: OutboxEntry) throws {
        try account.run("DELETE FROM commands WHERE first_entry = ?1 AND last_entry = ?1", [.integer(entry.number)])
    }

    package func forgetUndoneCommand() throws {
        try account.atomically {
            if case .writes(let entries) = try lastCommand() {
                try account.run("DELETE FROM jobs WHERE first_entry = ? AND last_entry = ?", entries.bounds)
            }
            try account.run("DELETE FROM commands")
            try account.run("DELETE FROM sent")
        }
    }

    package func logSaved(_ entry: OutboxEntry, as saved: AnyRecord?) throws {
        let record = (saved ?? entry.write.base).identity
        try account.run(
            """
            REPLACE INTO sent SELECT number, collection, write, ?2, ?3, ?4 FROM outbox
            WHERE number = ?1 AND EXISTS (SELECT 1 FROM commands WHERE ?1 BETWEEN first_entry AND last_entry)
            """,
            [
                .integer(entry.number), .text(record.id), .integer(saved?.checksum),
                .integer(record.createdAt?.microseconds),
            ])
    }

    package func sentWrite(_ number: Int) throws -> SentWrite? {
        try account.read { database in
            let sql = "SELECT collection, write, id, created_at, checksum FROM sent WHERE number = ?"
            guard let row = try database.row(sql, [.integer(number)]),
                let schema = account.table(named: row.text(0))?.schema
            else { return nil }
            return SentWrite(
                write: try write(in: row, column: 1, schema, database), record: row.identity(2, 3),
                checksum: row.isNull(4) ? nil : row.integer(4))
        }
    }

    package func idsAdded(by entries: ClosedRange<Int>) throws -> [String] {
        let sql = "SELECT id FROM sent WHERE number BETWEEN ? AND ? AND json_extract(write, '$.operation') = 'create'"
        return try account.read { database in
            try database.query(sql, entries.bounds).map { $0.text(0) }
        }
    }

    package func logJob(_ name: String, entries: ClosedRange<Int>) throws {
        try account.run("REPLACE INTO jobs VALUES (?, ?, ?)", [.text(name)] + entries.bounds)
    }

    package func entryNumbers(ofJob name: String) throws -> ClosedRange<Int>? {
        try account.read { database in
            try database.row("SELECT first_entry, last_entry FROM jobs WHERE name = ?", [.text(name)])?.range(0, 1)
        }
    }

    package func hasJob(startingWith prefix: String) throws -> Bool {
        try account.read { database in
            try database.row("SELECT 1 FROM jobs WHERE instr(name, ?) = 1", [.text(prefix)]) != nil
        }
    }

    package func hold(_ entries: ClosedRange<Int>) throws {
        if try !holds().contains(entries) {
            try account.run("INSERT OR IGNORE INTO holds VALUES (?, ?)", entries.bounds)
        }
    }

    package func releaseHold(_ entries: ClosedRange<Int>) throws {
        try account.run("DELETE FROM holds WHERE first_entry = ? AND last_entry = ?", entries.bounds)
        // A killed job leaves its lock file behind. The file is empty, so it does no harm if it cannot be removed.
        try? Files.remove(try runningLockPath(of: entries))
    }

    package func markRunning(_ job: ClosedRange<Int>) throws -> any OutboxLock {
        try FileLock.acquireBriefly(runningLockPath(of: job))
    }

    package func isRunning(_ job: ClosedRange<Int>) throws -> Bool { FileLock.isHeld(try runningLockPath(of: job)) }

    private func runningLockPath(of job: ClosedRange<Int>) throws -> String {
        try account.existingFolder() + "/job-\(job.lowerBound).lock"
    }

    package func holds() throws -> [ClosedRange<Int>] {
        try account.read { database in
            try database.query("SELECT first_entry, last_entry FROM holds").map { $0.range(0, 1) }
        }
    }

    private func write(in row: Rows, column: Int32, _ schema: Schema, _ database: Database) throws(StorageError)
        -> Write
    {
        do { return try Data(row.blob(column)).decodedJSON { try OutboxRow.write(from: $0, schema) } } catch {
            throw StorageError(.damaged, path: database.path, cause: "a write of the last command")
        }
    }
}

extension Rows {
    fileprivate func range(_ first: Int32, _ last: Int32) -> ClosedRange<Int> {
        integer(first)...max(integer(first), integer(last))
    }
}
