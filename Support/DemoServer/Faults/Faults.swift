import StrataInfrastructure

/// Stores the active faults (simulated failures), and has the routes that add, list and clear them. If several faults
/// match a request, the oldest one is applied.
struct Faults: Sendable {
    static let columns = """
        number INTEGER PRIMARY KEY, kind TEXT NOT NULL, value TEXT, times INTEGER, retry_after INTEGER, seed INTEGER,
        turns INTEGER NOT NULL DEFAULT 0
        """
    private let store: Store

    init(store: Store, areStored: Bool) throws(StorageError) {
        self.store = store
        // A temporary table hides the stored table of the same name, for this process only.
        if !areStored { try store.execute("PRAGMA temp_store = MEMORY; CREATE TEMP TABLE faults (\(Self.columns))") }
    }

    func add(_ exchange: Exchange) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        form.require("kind")
        let kind = form.choice("kind", of: Fault.Kind.allCases.map(\.rawValue)).flatMap(Fault.Kind.init(rawValue:))
        let value = kind.flatMap { Self.value(for: $0, in: &form) }
        let times = form.integer("times", in: 1...1_000_000) ?? (kind?.needsToken == true ? 1 : nil)
        let retryAfter = form.integer("retry_after", in: 0...86_400)
        let seed = form.integer("seed", in: 0...Int(Int32.max)) ?? (kind == .flaky ? 1 : nil)
        try form.finish()
        if kind == .backup || kind == .restore {
            try store.write { kind == .backup ? try $0.makeBackup() : try $0.restoreBackup() }
            return try list()
        }
        _ = try store.write {
            try $0.run(
                "INSERT INTO faults (kind, value, times, retry_after, seed) VALUES (?, ?, ?, ?, ?)",
                [
                    .text(kind?.rawValue), .text(value.map { String($0) }), .integer(times), .integer(retryAfter),
                    .integer(seed),
                ])
        }
        return try list()
    }

    func list() throws(Problem) -> Reply {
        let faults = try store.read { database in
            try database.query("SELECT kind, value, times, retry_after, seed FROM faults ORDER BY number").map { row in
                var members = [
                    "kind": JSONValue.string(row.text(0)), "value": Double(row.text(1)).map(JSONValue.number) ?? .null,
                ]
                for (column, name) in [(2, "times"), (3, "retry_after"), (4, "seed")] as [(Int32, String)] {
                    members[name] = row.isNull(column) ? .null : .integer(row.integer(column))
                }
                return JSONValue.object(members)
            }
        }
        return .json(["data": .array(faults)])
    }

    func clear() throws(Problem) -> Reply {
        _ = try store.write { try $0.run("DELETE FROM faults") }
        return .noContent
    }

    func isOffline() throws(Problem) -> Bool {
        try store.read { try $0.row("SELECT 1 FROM faults WHERE kind = 'offline' AND times IS NULL") != nil }
    }

    func areSet() throws(Problem) -> Bool { try store.read { try $0.row("SELECT 1 FROM faults") != nil } }

    /// Returns the fault to apply to this request, if any, and counts one use of it. A fault with a `times` limit skips
    /// background requests. Inside a batch, only the `bad-write` fault applies.
    func take(for exchange: Exchange) throws(Problem) -> Fault? {
        guard try areSet() else { return nil }
        let isBackground = exchange.header("Priority")?.firstRange(of: "u=7") != nil
        // A `bad-write` fault fails the first write that has an idempotency key, and every repeat of that write. The
        // fault's `seed` column stores a digest of that key.
        let key = exchange.header("Idempotency-Key").map {
            Digest.sha256(Array($0.utf8)).prefix(3).reduce(0) { $0 << 8 | Int($1) }
        }
        return try store.write { database in
            try database.run(
                """
                UPDATE faults SET seed = ?1 WHERE number = (SELECT min(number) FROM faults WHERE kind = 'bad-write' AND seed IS NULL)
                AND NOT EXISTS (SELECT 1 FROM faults WHERE kind = 'bad-write' AND seed = ?1)
                """, [.integer(key)])
            let sql = """
                SELECT number, kind, value, retry_after, seed, turns FROM faults
                WHERE (times IS NULL OR NOT ?) AND (kind NOT IN ('expired', 'revoked') OR ?)
                AND iif(kind = 'bad-write', seed = ?, ?) ORDER BY number
                """
            let hasToken = exchange.header("Authorization") != nil
            let arguments: [SQLValue] = [
                .flag(isBackground), .flag(hasToken), .integer(key), .flag(exchange.inBatch == nil),
            ]
            let found = try database.row(sql, arguments).map { row in
                let fault = Fault(
                    kind: Fault.Kind(rawValue: row.text(1)) ?? .slow, value: Double(row.text(2)),
                    retryAfter: row.isNull(3) ? nil : row.integer(3))
                let flake = Fault.flaky(rate: fault.value ?? 0, seed: row.integer(4), turn: row.integer(5))
                return (number: row.integer(0), fault: fault.kind == .flaky ? flake : fault)
            }
            try database.run(
                "UPDATE faults SET times = times - 1, turns = turns + 1 WHERE number = ?", [.integer(found?.number)])
            try database.run("DELETE FROM faults WHERE times = 0")
            return found?.fault
        }
    }

    private static func value(for kind: Fault.Kind, in form: inout Form) -> Double? {
        let given = form.numeral("value").flatMap { Double($0) }
        let (value, range, advice): (Double?, ClosedRange<Double>, String) =
            switch kind {
            case .status: (given == given?.rounded() ? given : nil, 100...599, "Give a status from 100 to 599.")
            case .gateway: ((given ?? 404).rounded(), 200...599, "Give a status from 200 to 599.")
            case .slow: (given ?? 2, 0...3_600, "Give the seconds, from 0 to 3600.")
            case .flaky: (given ?? 0.3, 0...1, "Give a rate from 0 to 1.")
            default: (given == nil ? 0 : nil, 0...0, "This kind takes no value.")
            }
        if value.map(range.contains) != true { form.refuse("value", "range", advice) }
        return range.upperBound > 0 ? value : nil
    }
}
