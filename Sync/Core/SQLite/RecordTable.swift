import StrataStorage
package import StrataSyncCore
import Synchronization

/// One collection's table. It has a column for each field. TableShape.swift adapts it to this build's fields.
///
/// A record with unsent writes has a pending row, and the server's row is hidden behind it, so that one query can
/// filter, sort and page both kinds. Names in the SQL come from the program, and values are always bound.
package final class RecordTable: Sendable {
    /// How ids are ordered. Each raw value is the SQL for that order.
    package enum IDOrder: String, Sendable {
        case asText = "id"
        case asNumbers = "CAST(id AS INTEGER), id"
        /// Sorts numbers correctly, and also texts that all have the same length, such as UUIDs.
        case shortestFirst = "length(id), id"
    }

    /// This byte never occurs in UTF-8, so it can separate the elements of a list.
    private static let fence: UInt8 = 0xFF
    private static let ownColumns = [
        "id", "pending", "version", "created_at", "updated_at", "image_url", "version_tag",
    ]

    package let schema: Schema
    let plainName: String
    /// The table's name, quoted for SQL. `searchIndex` and the column names are quoted too.
    package let name: String
    let searchIndex: String
    let collection: SQLValue
    /// The SQL that orders rows which are equal in a sort.
    let orderOfIDs: String
    let select: String
    let selectConfirmed: String
    /// Selects the id, whether the row is pending, and the fields.
    let selectVisible: String
    let insert: String
    /// Like `insert`, but does nothing if a row has the same `id` and `pending`.
    let insertIfNew: String
    let deletePending: String
    /// This statement returns the `seq` of the first row that the record ever had.
    let deleteConfirmed: String
    let hideConfirmed: String
    let changes = Broadcast()
    let sortedTexts: [FieldInfo]
    private let hasUncommittedChange = Mutex(false)

    init(_ schema: Schema, idOrder: IDOrder) {
        self.schema = schema
        plainName = "records_" + schema.name.plural
        name = plainName.asSQLName
        searchIndex = ("trigrams_" + schema.name.plural).asSQLName
        collection = .text(schema.name.plural)
        orderOfIDs = idOrder.rawValue
        sortedTexts = schema.fields.filter { $0.hasSortKey }
        let read = Self.ownColumns + schema.fields.map(\.column)
        let written = read + sortedTexts.map(\.sortColumn) + ["search_text", "first_seq", "hidden"]
        // A record's writes are sent in order, so only its first entry can have the state `unknown`.
        let mayBeSaved = """
            iif(pending, (SELECT state = 'unknown' FROM outbox WHERE record_id = \(name).id
                AND collection = \(schema.name.plural.asSQLText) ORDER BY number LIMIT 1), 0)
            """
        select = "SELECT \(read.joined(separator: ", ")), \(mayBeSaved) FROM \(name)"
        selectVisible =
            "SELECT \((["id", "pending"] + schema.fields.map(\.column)).joined(separator: ", ")) FROM \(name)"
        selectConfirmed = select + " WHERE id = ? AND pending = 0"
        deletePending = "DELETE FROM \(name) WHERE id = ? AND pending = 1"
        deleteConfirmed = "DELETE FROM \(name) WHERE id = ? AND pending = 0 RETURNING coalesce(first_seq, seq)"
        hideConfirmed = "UPDATE \(name) SET hidden = ? WHERE id = ? AND pending = 0"
        insert =
            "INSERT INTO \(name) (\(written.joined(separator: ", "))) VALUES (\(written.dropLast().map { _ in "?, " }.joined())0)"
        insertIfNew = insert + " ON CONFLICT DO NOTHING"
    }

    /// Call this inside a transaction that changes what the user sees. Listeners are notified after the commit.
    func markChanged() { hasUncommittedChange.withLock { $0 = true } }

    /// Listeners are told only after the commit, since they read through another connection.
    func endTransaction(isCommitted: Bool) {
        let hasChanged = hasUncommittedChange.withLock { exchange(&$0, with: false) }
        if hasChanged, isCommitted { changes.send() }
    }

    /// The arguments of `insert`.
    /// - Parameter firstSeq: The `seq` of the record's first row, if this row replaces an earlier one.
    func row(for record: AnyRecord, firstSeq: Int? = nil) -> [SQLValue] {
        var row: [SQLValue] = [
            .text(record.id), .flag(record.isPending), .integer(record.version),
            .integer(record.createdAt.microseconds),
            .integer(record.updatedAt.microseconds), .text(record.imageURL), .text(record.versionTag),
        ]
        row.reserveCapacity(row.count + schema.fields.count + sortedTexts.count + 2)
        var texts: [String] = []
        texts.reserveCapacity(8)
        for field in schema.fields {
            let value = record.fields[field]
            row.append(value.asSQL)
            guard field.isSearched else { continue }
            if let text = value.text { texts.append(text) } else { texts += value.list ?? [] }
        }
        for field in sortedTexts { row.append(.text(record.fields[field].text?.folded)) }
        row.append(.text(.searchable(texts)))
        row.append(.integer(firstSeq))
        return row
    }

    /// Reads a row of `select`.
    func record(from row: Rows) -> AnyRecord {
        let fields = FieldValues(schema) { row.value(of: $0, at: Int32(Self.ownColumns.count + $0.index)) }
        var record = AnyRecord(
            id: row.text(0), fields: fields, version: row.integer(2),
            createdAt: Timestamp(microseconds: row.integer(3)),
            updatedAt: Timestamp(microseconds: row.integer(4)), imageURL: row.optionalText(5),
            isPending: row.integer(1) != 0)
        record.versionTag = row.optionalText(6)
        record.mayBeSaved = record.isPending && row.integer(Int32(Self.ownColumns.count + schema.fields.count)) != 0
        return record
    }

    static func fenced(_ tags: [String]) -> [UInt8] {
        tags.reduce(into: [fence]) { bytes, tag in
            bytes.append(contentsOf: tag.utf8)
            bytes.append(fence)
        }
    }

    /// Even an empty list is stored with one separator. So an empty blob can mean an unknown value, for a field of any
    /// kind.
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

extension FieldValue {
    var asSQL: SQLValue {
        switch self {
        case .text(let text): .text(text)
        case .number(let number): .integer(number)
        case .list(let list): .blob(RecordTable.fenced(list))
        case .empty: .text(nil)
        case .unknown: .blob([])
        }
    }
}

extension Rows {
    func value(of field: FieldInfo, at column: Int32) -> FieldValue {
        switch (kind(column), field.storage) {
        case (.null, _): .empty
        case (.blob, _): RecordTable.tags(fencedIn: bytes(column))
        case (_, .number): .number(integer(column))
        default: .text(text(column))
        }
    }
}

extension FieldInfo {
    package var column: String { isOwnTime ? name : ("f_" + name).asSQLName }
    var sortColumn: String { hasSortKey ? ("sort_" + name).asSQLName : column }
}
