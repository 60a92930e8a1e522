import Domain
import Infrastructure

/// One collection's table. It has a column for each field, and gains one by itself when a build adds a field.
///
/// A record with unsent writes has a pending row, and the server's row is hidden behind it, so that one query can
/// filter, sort and page both kinds. Names in the SQL come from the program, and values are always bound.
final class RecordTable: Sendable {
    /// No UTF-8 text holds this byte, so it can fence any tag.
    private static let fence: UInt8 = 0xFF
    private static let ownColumns = ["id", "pending", "version", "created_at", "updated_at", "image_url"]

    let schema: Schema
    let name: String
    let searchIndex: String
    let collection: SQLValue
    /// How rows that tie are ordered.
    let orderOfIDs: String
    let select: String
    let selectConfirmed: String
    let insert: String
    let delete: String
    let hideConfirmed: String
    let changes = Broadcast()
    private let sortedTexts: [FieldInfo]

    init(_ schema: Schema, hasNumberIDs: Bool) {
        self.schema = schema
        name = "records_" + schema.name.plural
        searchIndex = "search_" + schema.name.plural
        collection = .text(schema.name.plural)
        orderOfIDs = hasNumberIDs ? "CAST(id AS INTEGER), id" : "id"
        sortedTexts = schema.fields.filter { $0.kind == .text && $0.isSortable }
        let read = Self.ownColumns + schema.fields.map(\.column)
        let written = read + sortedTexts.map(\.sortColumn) + ["search_text", "hidden"]
        select = "SELECT \(read.joined(separator: ", ")) FROM \(name)"
        selectConfirmed = select + " WHERE id = ? AND pending = 0"
        delete = "DELETE FROM \(name) WHERE id = ? AND pending = ?"
        hideConfirmed = "UPDATE \(name) SET hidden = ? WHERE id = ? AND pending = 0"
        insert =
            "INSERT INTO \(name) (\(written.joined(separator: ", "))) VALUES (\(written.dropLast().map { _ in "?, " }.joined())0)"
    }

    /// The arguments of `insert`.
    func row(for record: AnyRecord) -> [SQLValue] {
        var row: [SQLValue] = [
            .text(record.id), .flag(record.isPending), .integer(record.version),
            .integer(record.createdAt.microseconds),
            .integer(record.updatedAt.microseconds), .text(record.imageURL),
        ]
        row.reserveCapacity(row.count + schema.fields.count + sortedTexts.count + 1)
        var texts: [String] = []
        texts.reserveCapacity(8)
        for field in schema.fields {
            switch record.fields[field] {
            case .text(let text):
                row.append(.text(text))
                if field.isSearched { texts.append(text) }
            case .list(let tags):
                row.append(.blob(Self.fenced(tags)))
                texts += tags
            case .number(let number): row.append(.integer(number))
            case .empty: row.append(.text(nil))
            case .unknown: row.append(.blob([]))
            }
        }
        for field in sortedTexts { row.append(.text(record.fields[field].text?.folded)) }
        row.append(.text(.searchable(texts)))
        return row
    }

    /// Reads a row of `select`.
    func record(from row: Rows) -> AnyRecord {
        let fields = FieldValues(schema) { field in
            let column = Int32(Self.ownColumns.count + field.index)
            return switch (row.kind(column), field.kind) {
            case (.null, _): .empty
            case (.blob, _): Self.tags(fencedIn: row.bytes(column))
            case (_, .wholeNumber), (_, .price), (_, .yesOrNo): .number(row.integer(column))
            default: .text(row.text(column))
            }
        }
        return AnyRecord(
            id: row.text(0), fields: fields, version: row.integer(2),
            createdAt: Timestamp(microseconds: row.integer(3)),
            updatedAt: Timestamp(microseconds: row.integer(4)), imageURL: row.optionalText(5),
            isPending: row.integer(1) != 0)
    }

    static func fenced(_ tags: [String]) -> [UInt8] {
        tags.reduce(into: [fence]) { bytes, tag in
            bytes.append(contentsOf: tag.utf8)
            bytes.append(fence)
        }
    }

    /// Even a list of no tags has one fence, so no bytes at all can stand for an unknown value of any kind.
    static func tags(fencedIn bytes: UnsafeRawBufferPointer) -> FieldValue {
        guard !bytes.isEmpty else { return .unknown }
        var tags: [String] = []
        var start = 1
        for end in bytes.indices.dropFirst() where bytes[end] == fence {
            tags.append(String(decoding: bytes[start..<end], as: UTF8.self))
            start = end + 1
        }
        return .list(tags)
    }
}

extension RecordTable {
    private var fieldList: String { schema.fields.map(\.name).joined(separator: " ") }

    static func allFit(_ tables: [RecordTable], in database: Database) throws(StorageError) -> Bool {
        let stored = try database.query("SELECT collection || ': ' || fields FROM copies").map { $0.text(0) }
        return tables.allSatisfy { stored.contains("\($0.schema.name.plural): \($0.fieldList)") }
    }

    /// Creates the table, and a column for each new field. The old rows do not know that field's value, so the copy is
    /// not complete until it has been read afresh.
    func adjust(in database: Database) throws(StorageError) {
        try database.execute(
            """
            CREATE TABLE IF NOT EXISTS \(name) (
                seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, pending INTEGER NOT NULL, hidden INTEGER NOT NULL,
                version INTEGER NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, image_url TEXT,
                search_text TEXT NOT NULL, UNIQUE (id, pending));
            CREATE INDEX IF NOT EXISTS \(name)_by_age ON \(name) (created_at, id);
            CREATE INDEX IF NOT EXISTS \(name)_by_change ON \(name) (updated_at);
            CREATE VIRTUAL TABLE IF NOT EXISTS \(searchIndex) USING fts5 (
                search_text, content = '', tokenize = 'trigram case_sensitive 1')
            """)
        let present = try database.query("SELECT name FROM pragma_table_info(?)", [.text(name)]).map { $0.text(0) }
        let added = (schema.fields.map(\.column) + sortedTexts.map(\.sortColumn)).filter { !present.contains($0) }
        for column in added { try database.execute("ALTER TABLE \(name) ADD \(column) DEFAULT x''") }

        // A field that is back after a build without it has a column, but no values that can be trusted.
        let before = try database.row("SELECT fields FROM copies WHERE collection = ?", [collection])?.optionalText(0)
        let isNewer =
            before.map { old in !schema.fields.allSatisfy { old.split(separator: " ").contains($0.name[...]) } } == true
        try database.run(
            "INSERT INTO copies (collection, fields) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET fields = ?2",
            [collection, .text(fieldList)])
        guard isNewer || !added.isEmpty else { return }
        try database.run(
            "UPDATE copies SET complete = 0, must_restart = cursor NOT NULL WHERE collection = ?", [collection])
    }
}

extension FieldInfo {
    var column: String { "f_" + name }
    /// A text sorts by a folded copy of itself.
    var sortColumn: String { kind == .text ? "sort_" + name : column }
}
