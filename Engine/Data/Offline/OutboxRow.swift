import EngineDomain
import EngineEndpoints
import Foundation
import StrataData
import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// An outbox entry as a row of `outbox`. Its JSON is spelled out here, so that renaming something in Domain cannot
/// change the stored format. Fields go by name, so one that a later build adds is unknown in an older entry.
enum OutboxRow {
    static let columns = "number, key, write, state, detail"

    static func value(of write: Write) -> SQLValue {
        let operation = write.isCreate ? "create" : write.isDelete ? "delete" : "edit"
        var members = [("operation", .string(operation)), ("base", json(write.base))]
        if write.isEdit, let mine = write.mine { members.append(("mine", json(mine))) }
        members += json(write.notes)
        return .text(JSONValue.members(members).text)
    }

    /// Which fields an edit writes, and on which version. Of a record's edits with one shape, the last hides the others.
    static func shape(of write: Write) -> SQLValue {
        // An edit of a list that merges adds to the earlier ones, and hides none.
        guard write.isEdit, !write.writtenFields.contains(where: write.merges) else { return .text(nil) }
        return .text((write.writtenFields.map(\.name) + [String(write.base.version)]).joined(separator: " "))
    }

    static func values(of state: OutboxEntry.State) -> (state: SQLValue, detail: SQLValue) {
        switch state {
        case .queued: (.text("queued"), .text(nil))
        case .unknown: (.text("unknown"), .text(nil))
        case .rejected(let error): (.text("rejected"), .text(StoredRejection(error).json.text))
        case .conflict(let theirs): (.text("conflict"), .text((theirs.map(json) ?? .null).text))
        }
    }

    static func entry(from row: Rows, schema: Schema, in database: Database) throws(StorageError) -> OutboxEntry {
        do {
            let write = try Data(row.blob(2)).decodedJSON { try self.write(from: $0, schema) }
            return OutboxEntry(
                number: row.integer(0), write: write, key: row.text(1), state: try state(from: row, schema))
        } catch { throw StorageError(.damaged, path: database.path, cause: "outbox entry \(row.integer(0))") }
    }

    /// Most writes have none.
    private static func json(_ notes: Write.Notes) -> [(String, JSONValue)] {
        let all: [(String, JSONValue?)] = [
            ("computed", notes.computedFields.isEmpty ? nil : .strings(notes.computedFields.sorted())),
            (
                "referents",
                notes.referents.isEmpty ? nil : .object(notes.referents.mapValues { .integer($0.microseconds) })
            ),
            ("stranded", notes.stranded.isEmpty ? nil : .object(notes.stranded.mapValues(JSONValue.string))),
            ("adjusted", notes.adjustedTags.isEmpty ? nil : .strings(notes.adjustedTags.sorted())),
            ("referrers", notes.referrers.isEmpty ? nil : .object(notes.referrers.mapValues(JSONValue.strings))),
            ("titles", notes.referentTitles.isEmpty ? nil : .object(notes.referentTitles.mapValues(JSONValue.string))),
            ("without_id", notes.isSavedWithoutID ? .bool(true) : nil),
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
        notes.stranded = try object.decodeIfPresent([String: String].self, forKey: "stranded") ?? [:]
        if object.contains("adjusted") { notes.adjustedTags = Set(try object.strings(forKey: "adjusted")) }
        if object.contains("referrers") {
            notes.referrers = try object.decode([String: [String]].self, forKey: "referrers")
        }
        if object.contains("titles") {
            notes.referentTitles = try object.decode([String: String].self, forKey: "titles")
        }
        notes.isSavedWithoutID = object.contains("without_id")
        notes.action = try object.decodeIfPresent(String.self, forKey: "action")
        notes.row = try object.decodeIfPresent(Int.self, forKey: "row")
        notes.newestKnown = try object.decodeIfPresent(Int.self, forKey: "newest").map(Timestamp.init)
        return notes
    }

    private static func json(_ record: AnyRecord) -> JSONValue {
        .members([
            ("id", .string(record.id)), ("fields", json(record.fields)), ("image", .string(record.imageURL)),
            ("version", .integer(record.version)), ("created", .integer(record.createdAt.microseconds)),
            ("updated", .integer(record.updatedAt.microseconds)),
        ])
    }

    private static func json(_ values: FieldValues) -> JSONValue {
        .members(
            values.schema.fields.filter { values[$0] != .unknown }.map {
                ($0.name, values[$0].number.map(JSONValue.integer) ?? $0.json(values[$0]))
            })
    }

    static func write(from decoder: any Decoder, _ schema: Schema) throws -> Write {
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
        return AnyRecord(
            id: try object.decode(String.self, forKey: "id"),
            fields: try values(from: object.superDecoder(forKey: "fields"), schema),
            version: try object.decode(Int.self, forKey: "version"),
            createdAt: Timestamp(microseconds: try object.decode(Int.self, forKey: "created")),
            updatedAt: Timestamp(microseconds: try object.decode(Int.self, forKey: "updated")),
            imageURL: try object.decodeIfPresent(String.self, forKey: "image"))
    }

    private static func values(from decoder: any Decoder, _ schema: Schema) throws -> FieldValues {
        let object = try decoder.container(keyedBy: AnyKey.self)
        return try FieldValues(schema) { field in
            let key = AnyKey(field.name)
            guard object.contains(key) else { return .unknown }
            guard try !object.decodeNil(forKey: key) else { return .empty }
            switch field.kind.storage {
            case .number: return .number(try object.decode(Int.self, forKey: key))
            case .list: return .list(try object.strings(forKey: key))
            case .text: return .text(try object.decode(String.self, forKey: key))
            }
        }
    }
}

/// A rejection, as the status that stands for it and the reasons.
private struct StoredRejection: Decodable {
    struct Reason: Decodable {
        let field: String
        /// The server's words.
        var text: String?
        /// The record that the field refers to, which is gone.
        var missing: String?
    }

    var status = 422
    var reasons: [Reason] = []
    /// The title of a record that the server keeps because others refer to it.
    var used: String?
    /// The name of an app's own failure.
    var code: String?

    init(_ error: AppError) {
        switch error {
        case .invalidInput([FieldError(FieldError.wholeInput, .tooLargeForServer)]): status = 413
        case .invalidInput(let errors):
            reasons = errors.map { error in
                switch (error.reason, error.reason.inputFault) {
                case (.refusedByServer(let text), _): Reason(field: error.field, text: text)
                case (_, .noSuchRecord(let title)): Reason(field: error.field, missing: title)
                default: Reason(field: error.field)
                }
            }
        case .custom(let own): code = own.name
        case .forbidden: status = 403
        case .notFound: status = 404
        case .conflict(let conflict):
            status = 409
            if case .inUse(let title) = conflict { used = title }
        case .unknown(let code): status = code
        default: status = 400
        }
    }

    var json: JSONValue {
        let reasons = reasons.map {
            JSONValue.object(["field": .string($0.field), "text": .string($0.text), "missing": .string($0.missing)])
        }
        return .object([
            "status": .integer(status), "reasons": .array(reasons), "used": .string(used), "code": .string(code),
        ])
    }

    var error: AppError {
        if let code { return .custom(FailureCode(code)) }
        return switch status {
        case 422:
            .invalidInput(
                reasons.map {
                    FieldError($0.field, $0.missing.map { .input(.noSuchRecord($0)) } ?? .refusedByServer($0.text))
                })
        case 403: .forbidden
        case 413: .invalid(FieldError.wholeInput, .tooLargeForServer)
        case 404: .notFound(.route)
        case 409: .conflict(used.map { .inUse(title: $0) } ?? .refused)
        default: .unknown(code: status)
        }
    }
}
