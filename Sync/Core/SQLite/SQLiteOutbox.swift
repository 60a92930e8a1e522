package import StrataStorage
import StrataSyncCore

/// The writes that the server has not confirmed. If this build does not have the collection of an entry, that
/// entry is kept and counted, but is not listed.
struct SQLiteOutbox: Outbox {
    private static let ofRecord =
        "SELECT \(OutboxRow.columns) FROM outbox WHERE record_id = ? AND collection = ? AND number < ? ORDER BY number LIMIT ?"

    let account: AccountDatabase

    func atomically<Value>(_ work: () throws -> Value) throws -> Value {
        try account.atomically(work)
    }

    /// The timeout is long, because the lock's holder may be waiting up to a minute for a rate limit to end.
    func lock() async throws -> any OutboxLock {
        let folder = try account.existingFolder()
        // This second lock asks the sender for a turn. If it cannot be taken, the caller waits for the end of the run.
        let waiting = try? FileLock.acquireBriefly(folder + "/waiting.lock", shared: true)
        defer { waiting?.release() }
        return try await FileLock.acquire(folder + "/sending.lock", patience: .seconds(90))
    }

    func isLockWanted() -> Bool {
        (try? account.existingFolder()).map { FileLock.isHeldOrShared($0 + "/waiting.lock") } == true
    }

    func enqueue(_ write: Write, key: String) throws -> OutboxEntry {
        let table = try table(for: write.base.schema.name)
        return try account.write { database in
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

    func update(_ entries: [OutboxEntry]) throws {
        try account.write { database in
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
                for id in ids { try account.table(named: name)?.rebuildPendingRow(id, in: database) }
            }
        }
    }

    /// For a create, this stores in `last_seq` the copy's newest `seq` before the first attempt that may have been
    /// saved.
    func markUnknown(_ entry: OutboxEntry) throws -> Bool {
        let sql = """
            UPDATE outbox SET state = 'unknown', detail = NULL,
                last_seq = iif(?3 AND state != 'unknown', (SELECT total(seq) FROM sqlite_sequence WHERE name = ?4), last_seq)
            WHERE number = ?1 AND key = ?2
            """
        let arguments: [SQLValue] = [
            .integer(entry.number), .text(entry.key), .flag(entry.write.isCreate),
            .text(try table(for: entry.collection).plainName),
        ]
        return try account.write { database in
            try database.run(sql, arguments) == 1
        }
    }

    func remove(_ numbers: [Int]) throws {
        try account.write { database in
            var outdated: [RecordKey: RecordTable] = [:]
            for number in numbers {
                guard let (table, id) = try place(of: number, in: database) else { continue }
                try database.run("DELETE FROM outbox WHERE number = ?", [.integer(number)])
                outdated[RecordKey(id, in: table.schema.name)] = table
            }
            for (key, table) in outdated { try table.rebuildPendingRow(key.id, in: database) }
        }
    }

    func entries(from number: Int, limit: Int) throws -> [OutboxEntry] {
        try account.read { database in
            let rows = try database.query(
                "SELECT \(OutboxRow.columns), collection FROM outbox WHERE number >= ? ORDER BY number",
                [.integer(number)])
            var entries: [OutboxEntry] = []
            while entries.count < limit, try rows.next() {
                guard let table = account.table(named: rows.text(5)) else { continue }
                entries.append(try OutboxRow.entry(from: rows, schema: table.schema, in: database))
            }
            return entries
        }
    }

    func entries(for id: String, in collection: CollectionName, limit: Int) throws -> [OutboxEntry] {
        let table = try table(for: collection)
        return try account.read { database in
            try table.entries(
                Self.ofRecord, [.text(id), table.collection, .integer(.max), .integer(limit)], in: database)
        }
    }

    func firstEntry(before entry: OutboxEntry) throws -> OutboxEntry? {
        let table = try table(for: entry.collection)
        let arguments = [.text(entry.write.base.id), table.collection, .integer(entry.number), .integer(1)]
        return try account.read { database in
            try table.entries(Self.ofRecord, arguments, in: database).first
        }
    }

    func lastEntry(for id: String, in collection: CollectionName) throws -> OutboxEntry? {
        let table = try table(for: collection)
        let sql =
            "SELECT \(OutboxRow.columns) FROM outbox WHERE record_id = ? AND collection = ? ORDER BY number DESC LIMIT 1"
        return try account.read { database in
            try table.entries(sql, [.text(id), table.collection], in: database).first
        }
    }

    /// An entry with values that no longer fit the schema is stored as queued, and is read as rejected.
    func entriesThatAreNotQueued() throws -> [OutboxEntry] {
        let sql = #"SELECT number FROM outbox WHERE state != 'queued' OR instr(write, '"stranded":')"#
        let numbers = try account.read { try $0.query(sql).map { $0.integer(0) } }
        return try numbers.sorted().compactMap(entry).filter { $0.state != .queued }
    }

    func count(among numbers: ClosedRange<Int>) throws -> Int {
        try account.read { database in
            try database.row("SELECT count(*) FROM outbox WHERE number BETWEEN ? AND ?", numbers.bounds)?.integer(0)
                ?? 0
        }
    }

    func count(in collection: CollectionName) throws -> (creates: Int, others: Int) {
        let sql =
            "SELECT count(*), total(json_extract(write, '$.operation') = 'create') FROM outbox WHERE collection = ?"
        return try account.read { database in
            try database.row(sql, [.text(collection.plural)]).map { ($0.integer(1), $0.integer(0) - $0.integer(1)) }
                ?? (0, 0)
        }
    }

    private func table(for collection: CollectionName) throws -> RecordTable {
        guard let table = account.table(named: collection.plural) else {
            throw SyncError.noCollection(collection.plural)
        }
        return table
    }

    private func place(of number: Int, in database: Database) throws(StorageError) -> (table: RecordTable, id: String)?
    {
        guard
            let row = try database.row("SELECT collection, record_id FROM outbox WHERE number = ?", [.integer(number)])
        else { return nil }
        return account.table(named: row.text(0)).map { ($0, row.text(1)) }
    }
}

extension FileLock: OutboxLock {}

extension ClosedRange<Int> {
    package var bounds: [SQLValue] { [.integer(lowerBound), .integer(upperBound)] }
}
