import Foundation
package import StrataStorage
package import StrataSyncCore

/// An outbox entry as a row of `outbox`. Its JSON is written by hand here, so that renaming a Swift property cannot
/// change the stored format. Values are stored by field name, so a field that a later build adds is unknown in an older
/// entry.
package enum OutboxRow {
    static let columns = "number, key, write, state, detail"

    package static func value(of write: Write) -> SQLValue {
        let operation = write.isCreate ? "create" : write.isDelete ? "delete" : "edit"
        var members = [("operation", .string(operation)), ("base", json(write.base))]
        if write.isEdit, let mine = write.mine { members.append(("mine", json(mine))) }
        members += json(write.notes)
        return .text(JSONValue.members(members).text)
    }

    /// The *shape* of an edit is the fields that it writes and the version that it is based on. If a record has several
    /// edits with the same shape, only the last one affects what the user sees.
    static func shape(of write: Write) -> SQLValue {
        // An edit of a mergeable value adds to the earlier edits instead of replacing them, so it has no shape.
        guard write.isEdit, !write.writtenFields.contains(where: { write.merges($0) || $0.mergeParts != nil }) else {
            return .text(nil)
        }
        return .text(
            (write.writtenFields.map(\.name) + [String(write.base.version) + (write.base.versionTag ?? "")]).joined(
                separator: " "))
    }

    package static func values(of state: OutboxEntry.State) -> (state: SQLValue, detail: SQLValue) {
        switch state {
        case .queued: (.text("queued"), .text(nil))
        case .unknown: (.text("unknown"), .text(nil))
        case .rejected(let error): (.text("rejected"), .text(StoredRejection(error).json.text))
        case .conflict(let theirs): (.text("conflict"), .text((theirs.map(json) ?? .null).text))
        }
    }

    package static func entry(from row: Rows, schema: Schema, in database: Database) throws(StorageError) -> OutboxEntry
    {
        do {
            let write = try Data(row.blob(2)).decodedJSON { try self.write(from: $0, schema) }
            return OutboxEntry(
                number: row.integer(0), write: write, key: row.text(1), state: try state(from: row, schema))
        } catch { throw StorageError(.damaged, path: database.path, cause: "outbox entry \(row.integer(0))") }
    }

    private static func json(_ notes: Write.Notes) -> [(String, JSONValue)] {
        let all: [(String, JSONValue?)] = [
            ("computed", notes.computedFields.isEmpty ? nil : .strings(notes.computedFields.sorted())),
            (
                "referents",
                notes.referents.isEmpty ? nil : .object(notes.referents.mapValues { .integer($0.microseconds) })
            ),
            (
                "stranded",
                notes.mismatchedValues.isEmpty ? nil : .object(notes.mismatchedValues.mapValues(JSONValue.string))
            ),
            ("adjusted", notes.adjustedTags.isEmpty ? nil : .strings(notes.adjustedTags.sorted())),
            ("referrers", notes.referrers.isEmpty ? nil : .object(notes.referrers.mapValues(JSONValue.strings))),
            ("titles", notes.referentTitles.isEmpty ? nil : .object(notes.referentTitles.mapValues(JSONValue.string))),
            ("without_id", notes.isSavedWithoutID ? .bool(true) : nil),
            ("result_on_server", notes.resultAlreadyOnServer ? .bool(true) : nil),
            ("needs_user", notes.needsUser ? .bool(true) : nil),
            ("action", notes.action.map(JSONValue.string)),
            ("row", notes.row.map(JSONValue.integer)), ("newest", notes.newestKnown.map { .integer($0.microseconds) }),
        ]
        return all.compactMap { key, value in value.map { (key, $0) } }
    }

    private static func notes(in object: KeyedDecodingContainer<AnyKey>) throws -> Write.Notes {
        var notes = Write.Notes()
        if object.contains("computed") { notes.computedFields = Set(try object.strings(forKey: "computed")) }
        notes.referents =
            try object.decodeIfPresent([String: Int].self, forKey: "referents")?.mapValues(Timestamp.init) ?? [:]
        notes.mismatchedValues = try object.decodeIfPresent([String: String].self, forKey: "stranded") ?? [:]
        if object.contains("adjusted") { notes.adjustedTags = Set(try object.strings(forKey: "adjusted")) }
        if object.contains("referrers") {
            notes.referrers = try object.decode([String: [String]].self, forKey: "referrers")
        }
        if object.contains("titles") {
            notes.referentTitles = try object.decode([String: String].self, forKey: "titles")
        }
        notes.isSavedWithoutID = object.contains("without_id")
        notes.resultAlreadyOnServer = object.contains("result_on_server")
        notes.needsUser = object.contains("needs_user")
        notes.action = try object.decodeIfPresent(String.self, forKey: "action")
        notes.row = try object.decodeIfPresent(Int.self, forKey: "row")
        notes.newestKnown = try object.decodeIfPresent(Int.self, forKey: "newest").map(Timestamp.init)
        return notes
    }

    private static func json(_ record: AnyRecord) -> JSONValue {
        .members(
            [
                ("id", .string(record.id)), ("fields", json(record.fields)), ("image", .string(record.imageURL)),
                ("version", .integer(record.version)), ("created", .integer(record.createdAt.microseconds)),
                ("updated", .integer(record.updatedAt.microseconds)),
            ] + (record.versionTag.map { [("tag", .string($0))] } ?? []))
    }

    private static func json(_ values: FieldValues) -> JSONValue {
        .members(
            values.schema.fields.filter { values[$0] != .unknown }.map {
                ($0.name, json(values[$0]))
            })
    }

    private static func json(_ value: FieldValue) -> JSONValue {
        switch value {
        case .text(let text): .string(text)
        case .number(let number): .integer(number)
        case .list(let list): .strings(list)
        case .empty, .unknown: .null
        }
    }

    package static func write(from decoder: any Decoder, _ schema: Schema) throws -> Write {
        let object = try decoder.container(keyedBy: AnyKey.self)
        let base = try record(from: object.superDecoder(forKey: "base"), schema)
        var write: Write =
            switch try object.decode(String.self, forKey: "operation") {
            case "create": .create(base)
            case "edit": .edit(base, to: try values(from: object.superDecoder(forKey: "mine"), schema))
            case "delete": .delete(base)
            default: throw decoder.unusableValue
            }
        write.notes = try notes(in: object)
        return write
    }

    private static func state(from row: Rows, _ schema: Schema) throws -> OutboxEntry.State {
        switch row.text(3) {
        case "queued": .queued
        case "unknown": .unknown
        case "rejected": .rejected(try JSONDecoder().decode(StoredRejection.self, from: Data(row.blob(4))).error)
        case "conflict" where row.text(4) == "null": .conflict(theirs: nil)
        case "conflict": .conflict(theirs: try Data(row.blob(4)).decodedJSON { try record(from: $0, schema) })
        default: throw DecodingError.dataCorrupted(.init(codingPath: [], debugDescription: "unknown state"))
        }
    }

    private static func record(from decoder: any Decoder, _ schema: Schema) throws -> AnyRecord {
        let object = try decoder.container(keyedBy: AnyKey.self)
        var record = AnyRecord(
            id: try object.decode(String.self, forKey: "id"),
            fields: try values(from: object.superDecoder(forKey: "fields"), schema),
            version: try object.decode(Int.self, forKey: "version"),
            createdAt: Timestamp(microseconds: try object.decode(Int.self, forKey: "created")),
            updatedAt: Timestamp(microseconds: try object.decode(Int.self, forKey: "updated")),
            imageURL: try object.decodeIfPresent(String.self, forKey: "image"))
        record.versionTag = try object.decodeIfPresent(String.self, forKey: "tag")
        return record
    }

    private static func values(from decoder: any Decoder, _ schema: Schema) throws -> FieldValues {
        let object = try decoder.container(keyedBy: AnyKey.self)
        return try FieldValues(schema) { field in
            let key = AnyKey(field.name)
            guard object.contains(key) else { return .unknown }
            guard try !object.decodeNil(forKey: key) else { return .empty }
            switch field.storage {
            case .number: return .number(try object.decode(Int.self, forKey: key))
            case .list: return .list(try object.strings(forKey: key))
            case .text: return .text(try object.decode(String.self, forKey: key))
            }
        }
    }
}
