import EngineDomain
import StrataData
import StrataDomain
import StrataInfrastructure

/// The writes that the server has not confirmed. An entry of a collection that this build lacks is counted and kept,
/// and is not listed.
struct SQLiteOutbox: Outbox {
    private static let ofRecord =
        "SELECT \(OutboxRow.columns) FROM outbox WHERE record_id = ? AND collection = ? AND number < ? ORDER BY number LIMIT ?"

    let account: AccountDatabase

    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try account.atomically(work)
    }

    /// The holder may be waiting out a rate limit, for up to a minute.
    func lock() async throws(AppError) -> any OutboxLock {
        let path = try account.existingFolder() + "/sending.lock"
        do { return OutboxFileLock(file: try await FileLock.acquire(path, patience: .seconds(90))) } catch {
            throw error.mapped
        }
    }

    func enqueue(_ write: Write, key: String) throws(AppError) -> OutboxEntry {
        let table = try table(for: write.base.schema.name)
        return try account.write { database throws(StorageError) in
            let id = SQLValue.text(write.base.id)
            let isFirst = try !table.hasUnsentWrites(to: write.base.id, in: database)
            try database.run(
                "INSERT INTO outbox (collection, record_id, key, write, shape, state) VALUES (?, ?, ?, ?, ?, 'queued')",
                [table.collection, id, .text(key), OutboxRow.value(of: write), OutboxRow.shape(of: write)])
            let entry = OutboxEntry(number: database.lastRowID, write: write, key: key, state: .queued)
            if isFirst {
                try table.draw(write.base.id, with: [entry], in: database)
            } else {
                try table.addToPendingRow(entry, in: database)
            }
            return entry
        }
    }

    func update(_ entries: [OutboxEntry]) throws(AppError) {
        try account.write { database throws(StorageError) in
            var outdated: [String: Set<String>] = [:]
            for entry in entries {
                guard let before = try place(of: entry.number, in: database) else { continue }
                let (state, detail) = OutboxRow.values(of: entry.state)
                let write = entry.write
                try database.run(
                    "UPDATE outbox SET record_id = ?, key = ?, write = ?, shape = ?, state = ?, detail = ? WHERE number = ?",
                    [
                        .text(write.base.id), .text(entry.key), OutboxRow.value(of: write), OutboxRow.shape(of: write),
                        state,
                        detail, .integer(entry.number),
                    ])
                outdated[entry.collection.plural, default: []].formUnion([before.id, write.base.id])
            }
            for (name, ids) in outdated {
                for id in ids { try table(named: name)?.redraw(id, in: database) }
            }
        }
    }

    /// For a create, `last_seq` notes how far the copy had come before the first attempt that may have been saved.
    func markUnknown(_ entry: OutboxEntry) throws(AppError) -> Bool {
        let sql = """
            UPDATE outbox SET state = 'unknown', detail = NULL,
                last_seq = iif(?3 AND state != 'unknown', (SELECT total(seq) FROM sqlite_sequence WHERE name = ?4), last_seq)
            WHERE number = ?1 AND key = ?2
            """
        let arguments: [SQLValue] = [
            .integer(entry.number), .text(entry.key), .flag(entry.write.isCreate),
            .text(try table(for: entry.collection).plainName),
        ]
        return try account.write { database throws(StorageError) in
            try database.run(sql, arguments) == 1
        }
    }

    func remove(_ numbers: [Int]) throws(AppError) {
        try account.write { database throws(StorageError) in
            var outdated: [RecordKey: RecordTable] = [:]
            for number in numbers {
                guard let (table, id) = try place(of: number, in: database) else { continue }
                try database.run("DELETE FROM outbox WHERE number = ?", [.integer(number)])
                outdated[RecordKey(id, in: table.schema.name)] = table
            }
            for (key, table) in outdated { try table.redraw(key.id, in: database) }
        }
    }

    func entries(from number: Int, limit: Int) throws(AppError) -> [OutboxEntry] {
        try account.read { database throws(StorageError) in
            let rows = try database.query(
                "SELECT \(OutboxRow.columns), collection FROM outbox WHERE number >= ? ORDER BY number",
                [.integer(number)])
            var entries: [OutboxEntry] = []
            while entries.count < limit, try rows.next() {
                guard let table = table(named: rows.text(5)) else { continue }
                entries.append(try OutboxRow.entry(from: rows, schema: table.schema, in: database))
            }
            return entries
        }
    }

    func entries(for id: String, in collection: CollectionName, limit: Int) throws(AppError) -> [OutboxEntry] {
        let table = try table(for: collection)
        return try account.read { database throws(StorageError) in
            try table.entries(
                Self.ofRecord, [.text(id), table.collection, .integer(.max), .integer(limit)], in: database)
        }
    }

    func firstEntry(before entry: OutboxEntry) throws(AppError) -> OutboxEntry? {
        let table = try table(for: entry.collection)
        let arguments = [.text(entry.write.base.id), table.collection, .integer(entry.number), .integer(1)]
        return try account.read { database throws(StorageError) in
            try table.entries(Self.ofRecord, arguments, in: database).first
        }
    }

    func lastEntry(for id: String, in collection: CollectionName) throws(AppError) -> OutboxEntry? {
        let table = try table(for: collection)
        let sql =
            "SELECT \(OutboxRow.columns) FROM outbox WHERE record_id = ? AND collection = ? ORDER BY number DESC LIMIT 1"
        return try account.read { database throws(StorageError) in
            try table.entries(sql, [.text(id), table.collection], in: database).first
        }
    }

    func count() throws(AppError) -> Int {
        try account.read { database throws(StorageError) in try database.unsentCount() }
    }

    func count(among numbers: ClosedRange<Int>) throws(AppError) -> Int {
        try account.read { database throws(StorageError) in
            try database.row("SELECT count(*) FROM outbox WHERE number BETWEEN ? AND ?", numbers.bounds)?.integer(0)
                ?? 0
        }
    }

    func count(in collection: CollectionName) throws(AppError) -> (creates: Int, others: Int) {
        let sql =
            "SELECT count(*), total(json_extract(write, '$.operation') = 'create') FROM outbox WHERE collection = ?"
        return try account.read { database throws(StorageError) in
            try database.row(sql, [.text(collection.plural)]).map { ($0.integer(1), $0.integer(0) - $0.integer(1)) }
                ?? (0, 0)
        }
    }

    func run(_ sql: String, _ arguments: [SQLValue] = []) throws(AppError) {
        _ = try account.write { database throws(StorageError) in try database.run(sql, arguments) }
    }

    func table(named name: String) -> RecordTable? { account.tables.first { $0.schema.name.plural == name } }

    private func table(for collection: CollectionName) throws(AppError) -> RecordTable {
        guard let table = table(named: collection.plural) else { throw .unsupported(.named(collection.plural)) }
        return table
    }

    private func place(of number: Int, in database: Database) throws(StorageError) -> (table: RecordTable, id: String)?
    {
        guard
            let row = try database.row("SELECT collection, record_id FROM outbox WHERE number = ?", [.integer(number)])
        else { return nil }
        return table(named: row.text(0)).map { ($0, row.text(1)) }
    }
}

struct OutboxFileLock: OutboxLock {
    let file: FileLock

    func release() { file.release() }
}

extension Database {
    func unsentCount() throws(StorageError) -> Int { try row("SELECT count(*) FROM outbox")?.integer(0) ?? 0 }
}
