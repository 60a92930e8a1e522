import DataLayer
import Domain
import EngineDomain
import Foundation
import Infrastructure

/// Reads and writes one collection's records as JSON, by its table. A backend says only how its spelling differs.
package struct RecordJSON: Sendable {
    /// The keys and habits in which backends differ.
    struct Spelling {
        /// What follows a reference's name, as `_id` does in `item_id`.
        var referenceSuffix = ""
        /// With none, the time of the last change stands in.
        var version: AnyKey?
        var createdAt: AnyKey = "created_at"
        var updatedAt: AnyKey = "updated_at"
        var image: AnyKey = "image_url"
        /// Where the server gives only a picture's name, this makes its URL.
        var imageURL: @Sendable (_ id: String, _ image: String) -> String = { $1 }
        /// Keys that the server keeps for itself in every record.
        var ownKeys: Set<String> = []
        /// What is sent to clear a text.
        var emptyText: String?
    }

    private let schema: Schema
    private let spelling: Spelling
    /// Each field's key, in the table's order.
    private let keys: [AnyKey]

    init(_ collection: RemoteCollection, _ spelling: Spelling = Spelling()) {
        schema = collection.schema
        self.spelling = spelling
        keys = schema.fields.map {
            AnyKey(collection.wireNames[$0.name] ?? $0.name + ($0.target == nil ? "" : spelling.referenceSuffix))
        }
    }

    func key(for field: FieldInfo) -> String { keys[field.index].stringValue }

    func members(of write: Write) -> [String: JSONValue] {
        var members: [String: JSONValue] = [:]
        for field in write.writtenFields {
            let value = write.mine?[field] ?? .empty
            // A new record leaves out what it does not have.
            if write.isCreate, value == .empty || value == .text("") { continue }
            members[key(for: field)] =
                field.kind == .text && (value.text ?? "").isEmpty ? .string(spelling.emptyText) : field.json(value)
        }
        return members
    }

    /// For an endpoint that answers with one record.
    @Sendable func record(in response: HTTPResponse) throws(NetworkError) -> AnyRecord {
        try response.decoded { decoder in
            var record = try record(from: decoder)
            let known = keys + ["id", spelling.createdAt, spelling.updatedAt, spelling.image, spelling.version ?? "id"]
            let all = Set(try decoder.container(keyedBy: AnyKey.self).allKeys.map(\.stringValue))
            record.otherFields = Array(all.subtracting(known.map(\.stringValue) + spelling.ownKeys).sorted().prefix(20))
            return record
        }
    }

    func record(from decoder: any Decoder) throws -> AnyRecord {
        let object = try decoder.container(keyedBy: AnyKey.self)
        let id = try object.id(forKey: "id")
        let fields = try FieldValues(schema) { try value(of: $0, in: object) }
        let updatedAt = try object.timestamp(forKey: spelling.updatedAt)
        let image = schema.hasPicture ? try object.decodeIfPresent(String.self, forKey: spelling.image) : nil
        return AnyRecord(
            id: id, fields: fields,
            version: try spelling.version.map { try object.decode(Int.self, forKey: $0) } ?? updatedAt.microseconds,
            createdAt: try object.timestamp(forKey: spelling.createdAt), updatedAt: updatedAt,
            imageURL: image.flatMap { $0.isEmpty ? nil : spelling.imageURL(id, $0) })
    }

    private func value(of field: FieldInfo, in object: KeyedDecodingContainer<AnyKey>) throws -> FieldValue {
        let key = keys[field.index]
        if !field.isRequired {
            // The default must not pass for a value that the server has not given.
            guard object.contains(key) else { return .unknown }
            if try object.decodeNil(forKey: key) { return field.canBeEmpty ? field.cleared : .unknown }
        }
        guard let value = try spelledValue(of: field, at: key, in: object) else {
            throw try object.superDecoder(forKey: key).unusableValue
        }
        return value == .text("") ? field.cleared : value
    }

    /// Nil for a value of the right type that the field cannot hold.
    private func spelledValue(of field: FieldInfo, at key: AnyKey, in object: KeyedDecodingContainer<AnyKey>) throws
        -> FieldValue?
    {
        switch field.kind {
        case .text: return .text(try object.decode(String.self, forKey: key))
        case .wholeNumber: return .number(try object.decode(Int.self, forKey: key))
        case .yesOrNo: return try object.decode(Bool.self, forKey: key).fieldValue
        case .tags: return .list(try object.strings(forKey: key))
        case .reference: return .text(try object.id(forKey: key))
        case .date:
            // A server with no type for a day keeps it as its midnight.
            let text = try object.decode(String.self, forKey: key)
            if text.isEmpty, field.isOptional { return .empty }
            return CalendarDate(text.hasSuffix("00:00:00.000Z") ? String(text.prefix(10)) : text)?.fieldValue
        case .choice(let choices):
            let text = try object.decode(String.self, forKey: key)
            if text.isEmpty, !field.isRequired { return field.cleared }
            return field.keepsOtherChoices || choices.contains(text) ? .text(text) : nil
        case .price:
            // A number is read as `Decimal`, which is exact where `Double` is not.
            let text =
                try (try? object.decode(String.self, forKey: key))
                ?? object.decode(Decimal.self, forKey: key).description
            return try? Price(decimal: text).fieldValue
        }
    }
}

extension FieldInfo {
    /// A value as JSON. A price is a string, so that it stays exact.
    func json(_ value: FieldValue) -> JSONValue {
        switch value {
        case .text(let text): .string(text)
        case .number where kind == .price: .string(text(of: value))
        case .number(let number) where kind == .yesOrNo: .bool(number != 0)
        case .number(let number): .integer(number)
        case .list(let tags): .strings(tags)
        case .empty, .unknown: .null
        }
    }
}
