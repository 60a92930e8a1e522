import StrataInfrastructure

/// The routes that read many records: numbered pages, search, and the feed of changes.
struct Lists {
    let store: Store
    let collection: DemoTable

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
            let found = try database.changes(of: session.user, in: collection.name, after: after, limit: limit + 1)
            let changes = found.prefix(limit)
            let next = prefix + String(changes.last?.number ?? after)
            return .json(
                #"{"data":[\#(changes.map(\.json).joined(separator: ","))],"has_more":\#(found.count > limit),"next_cursor":"\#(next)"}"#
            )
        }
    }

    private func page(_ form: Form, matching text: String?, _ session: Session) throws(Problem) -> Reply {
        var form = form
        let number = form.integer("page", in: 1...1_000_000_000) ?? 1
        let size = form.integer("per_page", in: 1...1_000) ?? 20
        let order = order(in: &form)
        let conditions =
            conditions(in: &form) + (text.map { [("instr(search_text, ?)", String.searchable([$0]))] } ?? [])
        try form.finish()
        let filter = (["user = ?", "collection = ?", "created_at IS NOT NULL"] + conditions.map(\.0)).joined(
            separator: " AND ")
        let arguments = [.integer(session.user), .text(collection.name)] + conditions.map { SQLValue.text($0.1) }

        return try store.read { database in
            // Keep this row open, so that the second query reads the same snapshot of the database.
            let total = try database.row("SELECT count(*) FROM records WHERE \(filter)", arguments)
            let records = try database.query(
                "SELECT json FROM records WHERE \(filter) ORDER BY \(order), id LIMIT ? OFFSET ?",
                arguments + [.integer(size), .integer((number - 1) * size)]
            ).map { $0.text(0) }
            let count = total?.integer(0) ?? 0
            let meta = ["current_page": number, "total_pages": max(1, (count + size - 1) / size), "total_count": count]
            return .json(
                #"{"data":[\#(records.joined(separator: ","))],"meta":\#(JSONValue.object(meta.mapValues(JSONValue.integer)).text)}"#
            )
        }
    }

    // The only names that go into the SQL are known column names, so a client cannot inject SQL.
    private func order(in form: inout Form) -> String {
        let times = ["created_at", "updated_at"]
        let names = collection.fields.filter(\.isSortable).map(\.name) + times
        let sort = form.choice("sort", of: names.flatMap { [$0, "-" + $0] }) ?? "created_at"
        let name = String(sort.trimmingPrefix("-"))
        return (times.contains(name) ? name : "json_extract(keys, '$.\(name)')") + (sort == name ? "" : " DESC")
    }

    private func conditions(in form: inout Form) -> [(String, String)] {
        collection.fields.compactMap { field in
            switch field.kind {
            case .choice, .reference:
                form.text(field.name, length: 0...200).map { ("json_extract(keys, '$.\(field.name)') = ?", $0) }
            case .tags:
                form.text(field.name.hasSuffix("s") ? String(field.name.dropLast()) : field.name, length: 0...200).map {
                    ("? IN (SELECT value FROM json_each(records.json, '$.\(field.name)'))", $0)
                }
            default: nil
            }
        }
    }
}

extension Database {
    func lastChange() throws(StorageError) -> Int {
        try row("SELECT seq FROM sqlite_sequence WHERE name = 'records'")?.integer(0) ?? 0
    }

    /// Returns the user's changes after change `number`. If `collection` is nil, all collections are included.
    func changes(of user: Int, in collection: String?, after number: Int, limit: Int) throws(StorageError) -> [(
        number: Int, json: String
    )] {
        try query(
            "SELECT change, id, json FROM records WHERE user = ? AND \(collection == nil ? "? IS NULL" : "collection = ?") AND change > ? ORDER BY change LIMIT ?",
            [.integer(user), .text(collection), .integer(number), .integer(limit)]
        ).map { row in
            // Ids contain only letters and digits, so they need no JSON escaping.
            let rest = row.isNull(2) ? #""type":"delete""# : #""type":"upsert","item":"# + row.text(2)
            return (row.integer(0), #"{"id":"\#(row.text(1))",\#(rest)}"#)
        }
    }
}
