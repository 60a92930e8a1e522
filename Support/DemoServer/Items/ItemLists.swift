import Infrastructure

/// The routes that read many items: numbered pages, search and the feed.
struct ItemLists {
    private static let sorts = ["name", "price", "created_at", "updated_at"].flatMap { [$0, "-" + $0] }
    let store: Store

    func list(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        try page(Form(query: exchange.query), matching: nil, session)
    }

    func search(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = Form(query: exchange.query)
        form.require("q")
        return try page(form, matching: exchange.query["q"], session)
    }

    func feed(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = Form(query: exchange.query)
        let limit = form.integer("limit", in: 1...1_000) ?? 100
        try form.finish()
        return try store.read { database in
            let prefix = store.epoch + "-"
            let cursor = exchange.query["after"] ?? prefix + "0"
            guard cursor.hasPrefix(prefix), let after = Int(cursor.dropFirst(prefix.count)),
                after <= (try database.lastChange())
            else { throw Problem(field: "after", code: "unknown", "This cursor is not from this server.") }
            let found = try database.changes(of: session.user, after: after, limit: limit + 1)
            let changes = found.prefix(limit)
            return .json([
                "data": .array(changes.map { .verbatim($0.json) }), "has_more": .bool(found.count > limit),
                "next_cursor": .string(prefix + String(changes.last?.number ?? after)),
            ])
        }
    }

    private func page(_ form: Form, matching text: String?, _ session: Session) throws(Problem) -> Reply {
        var form = form
        let number = form.integer("page", in: 1...1_000_000_000) ?? 1
        let size = form.integer("per_page", in: 1...1_000) ?? 20
        let sort = form.choice("sort", of: Self.sorts) ?? "created_at"
        let optional: [(sql: String, value: String?)] = [
            ("category = ?", form.text("category", length: 0...200)),
            ("instr(search_text, ?)", text.map { .searchable([$0]) }),
            ("? IN (SELECT value FROM json_each(items.json, '$.tags'))", form.text("tag", length: 0...200)),
        ]
        try form.finish()
        let conditions = optional.filter { $0.value != nil }
        let filter = (["user = ?", "created_at IS NOT NULL"] + conditions.map(\.sql)).joined(separator: " AND ")
        let arguments = [.integer(session.user)] + conditions.map { SQLValue.text($0.value) }
        let order = sort.hasPrefix("-") ? sort.dropFirst() + " DESC" : sort

        return try store.read { database in
            // While this row is open, the second query sees the same state of the database.
            let total = try database.row("SELECT count(*) FROM items WHERE \(filter)", arguments)
            let items = try database.query(
                "SELECT json FROM items WHERE \(filter) ORDER BY \(order), id LIMIT ? OFFSET ?",
                arguments + [.integer(size), .integer((number - 1) * size)]
            ).map { JSONValue.verbatim($0.text(0)) }
            let count = total?.integer(0) ?? 0
            let meta = ["current_page": number, "total_pages": max(1, (count + size - 1) / size), "total_count": count]
            return .json(["data": .array(items), "meta": .object(meta.mapValues(JSONValue.integer))])
        }
    }
}

extension Database {
    func lastChange() throws(StorageError) -> Int {
        try row("SELECT seq FROM sqlite_sequence WHERE name = 'items'")?.integer(0) ?? 0
    }

    func changes(of user: Int, after number: Int, limit: Int) throws(StorageError) -> [(number: Int, json: String)] {
        try query(
            "SELECT change, id, json FROM items WHERE user = ? AND change > ? ORDER BY change LIMIT ?",
            [.integer(user), .integer(number), .integer(limit)]
        ).map { row in
            // Ids are letters and digits, which need no escaping.
            let rest = row.isNull(2) ? #""type":"delete""# : #""type":"upsert","item":"# + row.text(2)
            return (row.integer(0), #"{"id":"\#(row.text(1))",\#(rest)}"#)
        }
    }
}
