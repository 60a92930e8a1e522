import Foundation
import StrataInfrastructure

/// One record in the demo server's database. Its row holds the JSON that clients receive, and the values that lists
/// filter and sort by.
///
/// Each change replaces the row and gives it a new change number. A deletion leaves a row with the id but no JSON. The
/// table therefore also serves as the feed of changes.
struct Record {
    let collection: DemoTable
    let id: String
    /// The record's values by JSON key. `save` takes the id from `id`, not from here.
    var values: [String: DemoValue]

    /// Creates a record with a new id. The id begins with the time, so new entries go at the end of the indexes.
    init(in collection: DemoTable, _ values: [String: DemoValue] = [:]) {
        self.collection = collection
        self.values = values
        id = String(Int(Date().timeIntervalSince1970 * 1_000), radix: 36) + Digest.randomBytes(5).hex
    }

    init(in collection: DemoTable, id: String, json: String) throws {
        self.collection = collection
        self.id = id
        values = try JSONDecoder().decode([String: DemoValue].self, from: Data(json.utf8))
    }

    var version: Int { values["version"]?.integer ?? 0 }

    /// Copies the form's fields into the record. Throws one `Problem` that lists every invalid field.
    mutating func take(from form: inout Form, of user: Int, in database: Database) throws {
        for field in collection.fields {
            if version == 0, field.isRequired { form.require(field.name) }
            guard let value = field.value(in: &form) else { continue }
            values[field.name] = value
            switch (field.kind, value) {
            case (.reference(let target), .text(let id)): try check([id], in: target)
            case (.references(let target), .texts(let ids)): try check(ids, in: target)
            default: break
            }

            func check(_ ids: [String], in target: String) throws {
                guard try ids.contains(where: { try database.json(of: $0, in: target, for: user) == nil }) else {
                    return
                }
                form.refuse(field.name, "missing", "There is no such record.")
            }
        }
        try form.finish()
    }

    /// Saves the record with the next version number, and returns its JSON.
    @discardableResult
    func save(for user: Int, in database: Database, at now: String = Store.timestamp()) throws(StorageError) -> String {
        let created = values["created_at"]?.text ?? now
        var members: [String: JSONValue] = [
            "id": .string(id), "version": .integer(version + 1), "created_at": .string(created),
            "updated_at": .string(now),
        ]
        if collection.hasPictures { members["image_url"] = .string(values["image_url"]?.text) }
        var keys: [String: JSONValue] = [:]
        var searched: [String] = []
        for field in collection.fields {
            let value = values[field.name] ?? field.defaultValue
            members[field.name] = value.json
            keys[field.name] = field.key(for: value)
            if case .text = field.kind { searched.append(value.text ?? "") }
            if case .texts(let tags) = value, field.kind == .tags { searched += tags }
        }
        let json = JSONValue.object(members).text
        try database.run(
            "REPLACE INTO records (id, user, collection, json, keys, search_text, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                .text(id), .integer(user), .text(collection.name), .text(json), .text(JSONValue.object(keys).text),
                .text(.searchable(searched)),
                .text(created), .text(now),
            ])
        return json
    }

    /// Throws a 409 if another record refers to this one.
    func delete(for user: Int, among collections: [DemoTable], in database: Database) throws {
        for other in collections {
            for field in other.fields where field.kind == .references(to: collection.name) {
                let sql =
                    "SELECT 1 FROM records, json_each(records.json, '$.\(field.name)') WHERE user = ? AND collection = ? AND value = ?"
                if try database.row(sql, [.integer(user), .text(other.name), .text(id)]) != nil {
                    throw Problem(409, "Some \(other.name) refer to it.")
                }
            }
            for field in other.fields where field.kind == .reference(to: collection.name) {
                // Without this index, each deletion would scan all the records of the other collection.
                let reference = "json_extract(keys, '$.\(field.name)')"
                let own = "collection = '\(other.name)'"
                try database.run(
                    "CREATE INDEX IF NOT EXISTS \(other.name)_by_\(field.name) ON records (\(reference)) WHERE \(own)")
                guard try database.row("SELECT 1 FROM records WHERE \(own) AND \(reference) = ?", [.text(id)]) == nil
                else {
                    throw Problem(409, "Some \(other.name) refer to it.")
                }
            }
        }
        try database.run(
            "REPLACE INTO records (id, user, collection) VALUES (?, ?, ?)",
            [.text(id), .integer(user), .text(collection.name)])
        try database.run("DELETE FROM pictures WHERE item = ?", [.text(id)])
    }

    mutating func setPicture(_ bytes: [UInt8], type: String, in database: Database) throws(StorageError) {
        values["image_url"] = .text("/" + (Router.base + [collection.name, id, "image"]).joined(separator: "/"))
        let etag = "\"\(Digest.sha256(bytes).prefix(12).hex)\""
        try database.run(
            "REPLACE INTO pictures VALUES (?, ?, ?, ?)", [.text(id), .text(type), .text(etag), .blob(bytes)])
    }
}

extension Database {
    /// Returns nil if the record does not exist, or belongs to another user.
    func json(of id: String, in collection: String, for user: Int) throws(StorageError) -> String? {
        try row(
            "SELECT json FROM records WHERE id = ? AND user = ? AND collection = ?",
            [.text(id), .integer(user), .text(collection)])?.optionalText(0)
    }
}
