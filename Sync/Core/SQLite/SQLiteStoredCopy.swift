import StrataStorage
import StrataSyncCore

/// One collection's stored copy.
struct SQLiteStoredCopy: StoredCopy {
    let account: AccountDatabase
    let table: RecordTable
    private var collection: SQLValue { table.collection }

    func changes() -> AsyncStream<Void> { table.changes.listen() }

    func atomicallyUnflushed(_ work: () throws -> Void) throws {
        try account.atomicallyUnflushed(work)
    }

    func state() throws -> CopyState {
        try account.read { database in
            let sql = """
                SELECT cursor, complete, as_of, must_restart, last_from_feed, counts_agreed, feed_has_gaps, restores,
                    other_fields, witnesses
                FROM copies WHERE collection = ?
                """
            guard let row = try database.row(sql, [collection]) else {
                throw StorageError(.damaged, path: database.path)
            }
            var state = CopyState(cursor: row.optionalText(0), isComplete: row.integer(1) != 0)
            state.asOf = row.timestamp(2)
            state.mustRestart = row.integer(3) != 0
            state.lastFromFeed = row.optionalText(4)
            state.countsAgreed = row.integer(5) != 0
            state.feedHasGaps = row.integer(6) != 0
            state.restores = row.integer(7)
            state.otherFields = TagList.tags(in: row.text(8))
            state.restoreProbes = TagList.tags(in: row.text(9))
            return state
        }
    }

    func updateState(_ change: (inout CopyState) -> Void) throws {
        func changed() throws -> CopyState? {
            let old = try state()
            var new = old
            change(&new)
            return new == old ? nil : new
        }
        // Most calls change nothing, and then need no lock.
        guard try changed() != nil else { return }
        try account.atomically { try changed().map(setState) }
    }

    private func setState(_ state: CopyState) throws {
        _ = try account.write { database in
            try database.run(
                """
                UPDATE copies SET cursor = ?, complete = ?, as_of = ?, must_restart = ?, last_from_feed = ?, counts_agreed = ?,
                feed_has_gaps = ?, restores = ?, other_fields = ?, witnesses = ? WHERE collection = ?
                """,
                [
                    .text(state.cursor), .flag(state.isComplete), .integer(state.asOf?.microseconds),
                    .flag(state.mustRestart),
                    .text(state.lastFromFeed), .flag(state.countsAgreed), .flag(state.feedHasGaps),
                    .integer(state.restores), .text(TagList.text(of: state.otherFields)),
                    .text(TagList.text(of: state.restoreProbes)), collection,
                ])
        }
    }

    func apply(_ changes: [Change]) throws {
        try account.write { database in
            // Usually there are no deletions and no unsent writes. Check that once, to avoid two lookups for each
            // record.
            var hasDeletions = try database.row("SELECT 1 FROM deleted WHERE collection = ?", [collection]) != nil
            let hasUnsent = try database.row("SELECT 1 FROM outbox") != nil
            var didChange = false
            // A long page usually has only new records, so they are inserted without a lookup, until one is not new.
            var expectsNew = changes.count >= 100 && !hasDeletions && !hasUnsent
            for change in changes {
                if expectsNew, case .upsert(let record) = change,
                    try database.run(table.insertIfNew, table.row(for: record)) == 1
                {
                    didChange = true
                    continue
                }
                expectsNew = false
                let known = try table.confirmedRecord(change.id, in: database)
                let change = change.record.map { Change.upsert($0.completed(by: known)) } ?? change
                if let record = change.record {
                    guard try !isStored(record, as: known, in: database) else { continue }
                    let wasDeleted = known == nil && hasDeletions ? try isDeleted(record.id, in: database) : false
                    if wasDeleted || known.map(record.contradicts) == true {
                        try add(Recheck(id: record.id), in: database)
                        continue
                    }
                }
                try store(change, replacing: known, mayHaveUnsent: hasUnsent, in: database)
                hasDeletions = hasDeletions || change.record == nil
                didChange = didChange || known != change.record
            }
            if didChange { table.markChanged() }
        }
    }

    func overwrite(_ change: Change) throws {
        try account.write { database in
            let key = [collection, .text(change.id)]
            try database.run("DELETE FROM rechecks WHERE collection = ? AND id = ?", key)
            if change.record != nil { try database.run("DELETE FROM deleted WHERE collection = ? AND id = ?", key) }
            let known = try table.confirmedRecord(change.id, in: database)
            guard
                try change.record.map({ record throws(StorageError) in try !isStored(record, as: known, in: database) })
                    ?? (known != nil)
            else { return }
            try store(change, replacing: known, mayHaveUnsent: true, in: database)
            table.markChanged()
        }
    }

    func rechecks() throws -> [Recheck] {
        try account.read { database in
            try database.query(
                "SELECT id, unreadable_field FROM rechecks WHERE collection = ? ORDER BY id", [collection]
            ).map {
                Recheck(id: $0.text(0), unreadableField: $0.optionalText(1))
            }
        }
    }

    func add(_ rechecks: [Recheck]) throws {
        try account.write { database in
            for recheck in rechecks { try add(recheck, in: database) }
        }
    }

    func forget() throws {
        try account.atomically {
            try account.write { database in
                try database.run("DELETE FROM \(table.name) WHERE NOT pending")
                try database.run("DELETE FROM deleted WHERE collection = ?", [collection])
                try database.run("DELETE FROM rechecks WHERE collection = ?", [collection])
            }
            var empty = CopyState()
            empty.restores = try state().restores
            try setState(empty)
            table.markChanged()
        }
    }

    /// Returns the highest `seq` so far. A changed record gets a new row, and each new row has a higher `seq`.
    func marker() throws -> Int {
        try account.read {
            try $0.row("SELECT seq FROM sqlite_sequence WHERE name = ?", [.text(table.plainName)])?.integer(0) ?? 0
        }
    }

    func hasStored(_ id: String, since marker: Int) throws -> Bool {
        let sql = "SELECT 1 FROM \(table.name) WHERE id = ? AND pending = 0 AND seq > ?"
        return try account.read { try $0.row(sql, [.text(id), .integer(marker)]) != nil }
    }

    func confirmedRecord(withID id: String) throws -> AnyRecord? {
        try account.read { database in try table.confirmedRecord(id, in: database) }
    }

    func newestConfirmedRecord(except ids: Set<String>) throws -> AnyRecord? {
        try account.read { database in
            let rows = try database.query(table.select + " WHERE NOT pending ORDER BY updated_at DESC")
            while try rows.next() {
                if !ids.contains(rows.text(0)) { return table.record(from: rows) }
            }
            return nil
        }
    }

    func forEachConfirmedID(storedSince marker: Int, _ body: (String) -> Void) throws {
        try account.read { database in
            let rows = try database.query(
                "SELECT id FROM \(table.name) WHERE NOT pending AND seq > ?", [.integer(marker)])
            while try rows.next() { body(rows.text(0)) }
        }
    }

    func idsLacking(_ fields: [FieldInfo]) throws -> [String] {
        guard !fields.isEmpty else { return [] }
        let lacks = fields.map { "\($0.column) IS x''" }.joined(separator: " OR ")
        return try account.read { database in
            try database.query("SELECT id FROM \(table.name) WHERE NOT pending AND (\(lacks))").map { $0.text(0) }
        }
    }

    func confirmedRecords(firstStoredAfterSending entry: OutboxEntry) throws -> [AnyRecord] {
        // Format 4 did not store `last_seq`. For its entries, only a time of creation can show that a record is new.
        let sql = """
            \(table.select) WHERE NOT pending
            AND coalesce(coalesce(first_seq, seq) > (SELECT last_seq FROM outbox WHERE number = ?), created_at != \(Timestamp.notGiven.microseconds))
            ORDER BY created_at, \(table.orderOfIDs)
            """
        return try account.read { database in
            try database.query(sql, [.integer(entry.number)]).map(table.record)
        }
    }

    func confirmedCount() throws -> Int {
        let sql = """
            SELECT (SELECT count(*) FROM \(table.name) WHERE NOT pending) + count(*) FROM rechecks
            WHERE collection = ? AND unreadable_field NOT NULL
            AND NOT EXISTS (SELECT 1 FROM \(table.name) WHERE id = rechecks.id AND pending = 0)
            """
        return try account.read { database in try database.row(sql, [collection])?.integer(0) ?? 0
        }
    }

    /// Whether the record is already stored. If only the signature in its picture's URL differs, this saves the new URL
    /// without notifying listeners.
    private func isStored(_ record: AnyRecord, as known: AnyRecord?, in database: Database) throws(StorageError) -> Bool
    {
        guard let known, known.looksLike(record) else { return false }
        if known.imageURL != record.imageURL {
            try database.run(
                "UPDATE \(table.name) SET image_url = ? WHERE id = ?", [.text(record.imageURL), .text(record.id)])
        }
        return true
    }

    private func isDeleted(_ id: String, in database: Database) throws(StorageError) -> Bool {
        try database.row("SELECT 1 FROM deleted WHERE collection = ? AND id = ?", [collection, .text(id)]) != nil
    }

    private func add(_ recheck: Recheck, in database: Database) throws(StorageError) {
        try database.run(
            "INSERT INTO rechecks VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET unreadable_field = coalesce(?3, unreadable_field)",
            [collection, .text(recheck.id), .text(recheck.unreadableField)])
    }

    /// A changed record gets a new row instead of an update, so that the search index only has to add the rows after
    /// its last one.
    private func store(_ change: Change, replacing known: AnyRecord?, mayHaveUnsent: Bool, in database: Database)
        throws(StorageError)
    {
        let id = SQLValue.text(change.id)
        let firstSeq = known == nil ? nil : try database.query(table.deleteConfirmed, [id]).map { $0.integer(0) }.first
        if let record = change.record {
            try database.run(table.insert, table.row(for: record, firstSeq: firstSeq))
        } else {
            try database.run("INSERT OR IGNORE INTO deleted VALUES (?, ?)", [collection, id])
        }
        if mayHaveUnsent, try table.hasUnsentWrites(to: change.id, in: database) {
            try table.rebuildPendingRow(change.id, in: database)
        }
    }
}

extension RecordTable {
    func confirmedRecord(_ id: String, in database: Database) throws(StorageError) -> AnyRecord? {
        try database.row(selectConfirmed, [.text(id)]).map(record)
    }
}
