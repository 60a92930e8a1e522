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
            AnyKey(
                collection.wireNames[$0.name] ?? $0.name
                    + ($0.target == nil || $0.isSet ? "" : spelling.referenceSuffix))
        }
    }

    func key(for field: FieldInfo) -> String { keys[field.index].stringValue }

    func members(of write: Write) -> [String: JSONValue] {
        var members: [String: JSONValue] = [:]
        for field in write.writtenFields {
            let value = write.mine?[field] ?? .empty
            // A new record leaves out what it does not have.
            if write.isCreate, value == .empty || value == .text("") { continue }
            if field.isSet, value == .empty {
                members[key(for: field)] = .strings([])
                continue
            }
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
        return value == .text("") || value == .list([]) && field.isSet ? field.cleared : value
    }

    /// Nil for a value of the right type that the field cannot hold.
    private func spelledValue(of field: FieldInfo, at key: AnyKey, in object: KeyedDecodingContainer<AnyKey>) throws
        -> FieldValue?
    {
        switch field.kind.jsonShape {
        case .integer: return .number(try object.decode(Int.self, forKey: key))
        case .flag: return try object.decode(Bool.self, forKey: key).fieldValue
        case .strings where field.isSet:
            return field.kind.value(list: try object.decode([WireID].self, forKey: key).map(\.value))
        case .strings: return .list(try object.strings(forKey: key))
        case .string where field.target != nil: return .text(try object.id(forKey: key))
        case .string: return field.value(written: try object.decode(String.self, forKey: key))
        case .numeral:
            // A number is read as `Decimal`, which is exact where `Double` is not.
            let text =
                try (try? object.decode(String.self, forKey: key))
                ?? object.decode(Decimal.self, forKey: key).description
            return field.value(written: text)
        }
    }
}

extension FieldInfo {
    func json(_ value: FieldValue) -> JSONValue {
        switch (value, kind.jsonShape) {
        case (.empty, _), (.unknown, _): .null
        case (.list(let list), _): .strings(list)
        case (.number(let number), .integer): .integer(number)
        case (.number(let number), .flag): .bool(number != 0)
        case (.text, _), (.number, _): .string(text(of: value))
        }
    }
}
