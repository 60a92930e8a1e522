import Domain
import Foundation
import Infrastructure

// What the outbox remembers after its entries have left: jobs, the last command, and records that were added again.

extension SQLiteOutbox {
    func entryNumbers(ofJob name: String) throws(AppError) -> ClosedRange<Int>? {
        try account.read { database throws(StorageError) in
            try database.row("SELECT first_entry, last_entry FROM jobs WHERE name = ?", [.text(name)])?.range
        }
    }

    func noteJob(_ name: String, entries: ClosedRange<Int>) throws(AppError) {
        try run("REPLACE INTO jobs VALUES (?, ?, ?)", [.text(name)] + entries.bounds)
    }

    func finish(_ entry: OutboxEntry, savedAs saved: AnyRecord?) throws(AppError) {
        try run(
            """
            REPLACE INTO sent SELECT number, collection, write, ?2, ?3 FROM outbox
            WHERE number = ?1 AND EXISTS (SELECT 1 FROM commands WHERE ?1 BETWEEN first_entry AND last_entry)
            """, [.integer(entry.number), .text(saved?.id ?? entry.write.base.id), .integer(saved?.checksum)])
        try remove(entry.number)
    }

    /// The command before this one is kept too, since this one may yet be refused and so write nothing.
    func noteCommand(_ entries: ClosedRange<Int>) throws(AppError) {
        let kept = try lastCommand()?.bounds ?? [.integer(0), .integer(0)]
        try run("DELETE FROM commands WHERE first_entry != ? OR last_entry != ?", kept)
        try run("DELETE FROM sent WHERE number < ? OR number > ?", kept)
        try run("INSERT INTO commands (first_entry, last_entry) VALUES (?, ?)", entries.bounds)
    }

    func forgetCommand(of entry: OutboxEntry) throws(AppError) {
        try run("DELETE FROM commands WHERE first_entry = ?1 AND last_entry = ?1", [.integer(entry.number)])
    }

    func lastCommand() throws(AppError) -> ClosedRange<Int>? {
        let sql = "SELECT first_entry, last_entry FROM commands ORDER BY turn DESC"
        return try account.read { database throws(StorageError) in try database.row(sql)?.range }
    }

    func sentWrite(_ number: Int) throws(AppError) -> SentWrite? {
        try account.read { database throws(StorageError) in
            let sql = "SELECT collection, write, id, checksum FROM sent WHERE number = ?"
            guard let row = try database.row(sql, [.integer(number)]), let schema = table(named: row.text(0))?.schema
            else {
                return nil
            }
            guard let write = try? Data(row.blob(1)).decodedJSON(by: { try OutboxRow.write(from: $0, schema) }) else {
                throw StorageError(.damaged, path: database.path, cause: "sent write \(number)")
            }
            return SentWrite(write: write, id: row.text(2), checksum: row.isNull(3) ? nil : row.integer(3))
        }
    }

    func forgetCommands(undone: Bool) throws(AppError) {
        try atomically { () throws(AppError) in
            if undone, let last = try lastCommand() {
                try run("DELETE FROM jobs WHERE first_entry = ? AND last_entry = ?", last.bounds)
            }
            try run("DELETE FROM commands", [])
            try run("DELETE FROM sent", [])
        }
    }

    func successor(of id: String, in collection: CollectionName) throws(AppError) -> String? {
        try account.read { database throws(StorageError) in
            let sql = "SELECT new_id FROM successors WHERE collection = ? AND id = ?"
            return try database.row(sql, [.text(collection.plural), .text(id)])?.text(0)
        }
    }

    func noteSuccessor(_ newID: String, of id: String, in collection: CollectionName) throws(AppError) {
        try run("REPLACE INTO successors VALUES (?, ?, ?)", [.text(collection.plural), .text(id), .text(newID)])
    }

    private func run(_ sql: String, _ arguments: [SQLValue]) throws(AppError) {
        _ = try account.write { database throws(StorageError) in try database.run(sql, arguments) }
    }
}

extension Rows {
    fileprivate var range: ClosedRange<Int> { integer(0)...max(integer(0), integer(1)) }
}

extension ClosedRange<Int> {
    fileprivate var bounds: [SQLValue] { [.integer(lowerBound), .integer(upperBound)] }
}
