import EngineDomain
import EngineInfrastructure
import Foundation
import StrataDomain
import StrataInfrastructure

// Fitting what is stored to this build's fields. The store remembers each field's name and kind, so that a value is
// never read as one of another kind. An empty blob, x'', stands for a value that is not known.

extension RecordTable {
    private var fieldList: String { schema.fields.map(\.name).asStoredList }
    private var kindList: String { schema.fields.map(\.storedKind).asStoredList }

    static func allFit(_ tables: [RecordTable], in database: Database) throws(StorageError) -> Bool {
        let stored = try database.query("SELECT collection, fields, kinds FROM copies WHERE has_first_seq").map {
            [$0.text(0), $0.text(1), $0.text(2)]
        }
        return tables.allSatisfy { stored.contains([$0.schema.name.plural, $0.fieldList, $0.kindList]) }
    }

    /// Creates the table, and a column for each new field. The old rows do not know the value of a field that is new
    /// or has another kind, so the copy is not complete until it has been read afresh.
    func adjust(in database: Database) throws(StorageError) {
        try database.execute(
            """
            CREATE TABLE IF NOT EXISTS \(name) (
                seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, pending INTEGER NOT NULL, hidden INTEGER NOT NULL,
                version INTEGER NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, image_url TEXT,
                search_text TEXT NOT NULL, UNIQUE (id, pending));
            CREATE INDEX IF NOT EXISTS \((plainName + "_by_age").asSQLName) ON \(name) (created_at, id);
            CREATE INDEX IF NOT EXISTS \((plainName + "_by_change").asSQLName) ON \(name) (updated_at);
            DROP TABLE IF EXISTS \(("search_" + schema.name.plural).asSQLName); -- The index of format 3.
            CREATE VIRTUAL TABLE IF NOT EXISTS \(searchIndex) USING fts5 (
                search_text, content = '', detail = none, tokenize = 'trigram case_sensitive 1')
            """)
        let present = try database.query("SELECT name FROM pragma_table_info(?)", [.text(plainName)]).map {
            $0.text(0).asSQLName
        }
        let added = (schema.fields.map(\.column) + sortedTexts.map(\.sortColumn)).filter { !present.contains($0) }
        for column in added { try database.execute("ALTER TABLE \(name) ADD \(column) DEFAULT x''") }

        if !present.contains("first_seq".asSQLName) {
            try database.execute("ALTER TABLE \(name) ADD first_seq INTEGER")
        }
        let earlier = try earlierFields(in: database)
        let renamed = schema.fields.filter { earlier?.newNames.values.contains($0.name) == true }
        for field in renamed { try moveValues(of: field, among: present, in: database) }
        // A field that is back after a build without it has a column, but no values that can be trusted.
        var changed: [FieldInfo] = []
        for field in schema.fields {
            guard let earlier else { continue }
            let lacksSortKeys = field.hasSortColumn && added.contains(field.sortColumn) && !renamed.contains(field)
            if try !holdsValues(of: field, under: earlier, in: database) || lacksSortKeys { changed.append(field) }
        }
        for field in changed { try database.execute("UPDATE \(name) SET \(field.column) = x''") }
        if let earlier, !changed.isEmpty || !renamed.isEmpty || earlier.kinds.count != schema.fields.count {
            try strandWrites(madeUnder: earlier, in: database)
        }
        try database.run(
            """
            INSERT INTO copies (collection, fields, kinds, has_first_seq) VALUES (?1, ?2, ?3, 1)
            ON CONFLICT DO UPDATE SET fields = ?2, kinds = ?3, has_first_seq = 1
            """,
            [collection, .text(fieldList), .text(kindList)])
        guard !changed.isEmpty || earlier == nil && !added.isEmpty else { return }
        try database.run(
            "UPDATE copies SET complete = 0, must_restart = cursor NOT NULL WHERE collection = ?", [collection])
    }

    private func moveValues(of field: FieldInfo, among columns: [String], in database: Database) throws(StorageError) {
        guard let old = field.formerName else { return }
        let (oldColumn, oldSortColumn) = (("f_" + old).asSQLName, ("sort_" + old).asSQLName)
        let sortKey =
            field.hasSortColumn && columns.contains(oldSortColumn) ? ", \(field.sortColumn) = \(oldSortColumn)" : ""
        try database.execute("UPDATE \(name) SET \(field.column) = \(oldColumn)\(sortKey)")
    }

    /// Nil if no build has stored this collection's fields.
    private func earlierFields(in database: Database) throws(StorageError) -> EarlierFields? {
        guard let row = try database.row("SELECT fields, kinds FROM copies WHERE collection = ?", [collection]),
            !row.isNull(0)
        else { return nil }
        let names = [String](storedList: row.text(0))
        let kinds = row.optionalText(1).map([String].init(storedList:)) ?? names.map { _ in "" }
        return EarlierFields(kinds: Dictionary(zip(names, kinds)) { first, _ in first }, now: schema)
    }

    /// Format 3 kept no kinds. There, only a value of another type shows a change.
    private func holdsValues(of field: FieldInfo, under earlier: EarlierFields, in database: Database)
        throws(StorageError) -> Bool
    {
        guard earlier.kinds[field.name] == "" else { return earlier.kinds[field.name] == field.storedKind }
        let sql =
            "SELECT 1 FROM \(name) WHERE typeof(\(field.column)) NOT IN ('null', ?) AND \(field.column) IS NOT x''"
        return try database.row(sql, [.text(field.sqlType)]) == nil
    }

    /// Takes each value that no longer fits out of the waiting writes. One that the user typed is kept as text, which
    /// parks its write.
    private func strandWrites(madeUnder earlier: EarlierFields, in database: Database) throws(StorageError) {
        let sql = "SELECT number, write, iif(state = 'conflict', detail, 'null') FROM outbox WHERE collection = ?"
        let entries = try database.query(sql, [collection]).map {
            (number: $0.integer(0), write: $0.blob(1), theirs: $0.blob(2))
        }
        for entry in entries {
            guard let write = try? JSONDecoder().decode(JSONValue.self, from: Data(entry.write)),
                let theirs = try? JSONDecoder().decode(JSONValue.self, from: Data(entry.theirs))
            else { throw StorageError(.damaged, path: database.path, cause: "outbox entry \(entry.number)") }
            try database.run(
                "UPDATE outbox SET write = ?, detail = iif(state = 'conflict', ?, detail), shape = NULL WHERE number = ?",
                [
                    .text(earlier.fitted(write: write).text), .text(earlier.fitted(record: theirs).text),
                    .integer(entry.number),
                ])
        }
        // What the last command overwrote may be of the old kinds too.
        try database.execute("DELETE FROM commands; DELETE FROM sent")
    }
}

/// The fields of the build that last opened the store.
private struct EarlierFields {
    /// By the name that each has now. A kind is empty where it was not stored.
    let kinds: [String: String]
    /// By the earlier name of each field that has been renamed.
    let newNames: [String: String]
    let now: Schema

    init(kinds: [String: String], now: Schema) {
        var newNames: [String: String] = [:]
        for field in now.fields where kinds[field.name] == nil {
            if let old = field.formerName, kinds[old] != nil { newNames[old] = field.name }
        }
        self.kinds = Dictionary(kinds.map { (newNames[$0] ?? $0, $1) }) { first, _ in first }
        self.newNames = newNames
        self.now = now
    }

    private func renamed(_ values: JSONValue?) -> [String: JSONValue] {
        Dictionary((values?.object ?? [:]).map { (newNames[$0] ?? $0, $1) }) { first, _ in first }
    }

    func fitted(write json: JSONValue) -> JSONValue {
        var write = json.object
        let before = renamed(write["base"]?.object["fields"])
        let isCreate = write["operation"]?.text == #""create""#
        var stranded = renamed(write["stranded"])
        for (name, value) in isCreate ? before : renamed(write["mine"]) where !fits(value, in: name) {
            let text = text(of: value, in: name)
            if isCreate ? !text.isEmpty : value.text != before[name]?.text { stranded[name] = .string(text) }
        }
        write["base"] = write["base"].map(fitted(record:))
        write["mine"] = write["mine"].map(fitted(values:))
        for note in ["computed", "adjusted"] {
            guard case .array(let names) = write[note] else { continue }
            write[note] = .strings(names.map { text(of: $0, in: "") }.map { newNames[$0] ?? $0 })
        }
        write["stranded"] = stranded.isEmpty ? nil : .object(stranded)
        return .object(write)
    }

    func fitted(record json: JSONValue) -> JSONValue {
        guard case .object(var record) = json else { return json }
        record["fields"] = record["fields"].map(fitted(values:))
        return .object(record)
    }

    private func fitted(values: JSONValue) -> JSONValue { .object(renamed(values).filter { fits($1, in: $0) }) }

    private func fits(_ value: JSONValue, in name: String) -> Bool {
        guard let field = now.field(name), let kind = kinds[name] else { return false }
        if kind == field.storedKind || Set([kind, field.storedKind]) == ["text", "longtext"] { return true }
        // A type of the app's own may only have been renamed.
        if kind.hasPrefix("custom"), field.isCustom, !field.isReadOnly, case .string(let text) = value {
            return text.map { field.value(written: $0) == .text($0) } ?? field.isOptional
        }
        guard !field.isReadOnly, kind.isEmpty || kind.hasPrefix("choice") && field.choices != nil else { return false }
        switch value {
        case .string(nil): return field.isOptional
        case .string(let text?):
            return field.sqlType == "text" && (field.keepsOtherChoices || field.choices?.contains(text) != false)
        case .array: return field.sqlType == "blob"
        default: return field.sqlType == "integer"
        }
    }

    /// As the user typed it.
    private func text(of value: JSONValue, in name: String) -> String {
        switch (value, kinds[name]) {
        case (.string(let text), _): text ?? ""
        case (.array(let tags), _): TagList.text(of: tags.map { text(of: $0, in: name) })
        case (_, let kind):
            Int(value.text).flatMap { FieldKind(ofNumberStoredAs: kind ?? "")?.text(of: .number($0)) } ?? value.text
        }
    }
}

// Spaces separate the stored names, so a space inside a name is stored as the control character "unit separator".
extension [String] {
    fileprivate init(storedList: String) {
        self = storedList.split(separator: " ").map { String($0).replacing("\u{1F}", with: " ") }
    }

    fileprivate var asStoredList: String { map { $0.replacing(" ", with: "\u{1F}") }.joined(separator: " ") }
}

extension JSONValue {
    fileprivate var object: [String: JSONValue] { if case .object(let members) = self { members } else { [:] } }
}

extension FieldInfo {
    /// These names are part of the stored format. A field that becomes read-only must not keep a queued value in silence.
    fileprivate var storedKind: String {
        let own = customType.map { "custom:" + $0.filter { !$0.isWhitespace } }
        let name = keepsOtherChoices ? "choice" : isLongText ? "longtext" : own ?? kind.storedName
        return name + (isReadOnly ? "!" : "")
    }

    fileprivate var sqlType: String {
        switch kind.storage {
        case .number: "integer"
        case .list: "blob"
        case .text: "text"
        }
    }
}
