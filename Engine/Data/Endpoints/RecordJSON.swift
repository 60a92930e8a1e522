public import EngineDomain
import Foundation
import StrataDomain
import StrataEndpoints
public import StrataInfrastructure

/// Encodes and decodes one collection's records as JSON, using its schema. A backend only sets where its JSON format
/// differs from the default.
public struct RecordJSON: Sendable {
    /// The JSON keys and conventions in which backends differ.
    public struct Spelling: Sendable {
        /// The suffix that is added to a reference's name to make its JSON key, such as `_id` in `item_id`.
        public var referenceSuffix = ""
        /// The JSON key of a version number that increases with each change. If nil, the time of the last change is
        /// used as the version.
        public var version: AnyKey?
        /// The JSON key of the time of creation. Nil if the server does not store it.
        public var createdAt: AnyKey? = "created_at"
        /// The JSON key of the time of the last change. Nil if the server does not store it; records are then compared
        /// by value.
        public var updatedAt: AnyKey? = "updated_at"
        package var image: AnyKey = "image_url"
        /// Builds a picture's URL, for a server that gives only the picture's name.
        package var imageURL: @Sendable (_ id: String, _ image: String) -> String = { $1 }
        /// JSON keys that the server adds to every record for its own use. They are not reported as unknown fields.
        public var ownKeys: Set<String> = []
        /// The value that is sent to clear a text or a choice. Nil sends JSON `null`.
        public var emptyText: String?
    }

    private let schema: Schema
    private let spelling: Spelling
    /// Each field's JSON key, in the schema's order.
    private let keys: [AnyKey]

    /// Use `spell` to change the keys and conventions that differ from the defaults.
    public init(_ collection: RemoteCollection, spell: (inout Spelling) -> Void = { _ in }) {
        var spelling = Spelling()
        spell(&spelling)
        schema = collection.schema
        self.spelling = spelling
        keys = schema.fields.map {
            AnyKey(
                collection.wireNames[$0.name] ?? $0.name
                    + ($0.target == nil || $0.isSet ? "" : spelling.referenceSuffix))
        }
    }

    /// Returns a field's JSON key.
    public func key(for field: FieldInfo) -> String { keys[field.index].stringValue }

    /// Returns the body of a create or an edit: the fields that it writes or, if `whole` is true (for a PUT), all
    /// editable fields.
    public func members(of write: Write, whole: Bool = false) -> [String: JSONValue] {
        var members: [String: JSONValue] = [:]
        for field in whole ? schema.editableFields.filter({ write.mine?[$0] != .unknown }) : write.writtenFields {
            let value = write.mine?[field] ?? .empty
            // A create leaves out empty values.
            if write.isCreate, value == .empty || value == .text("") { continue }
            if field.isSet, value == .empty {
                members[key(for: field)] = .strings([])
                continue
            }
            let isText = field.kind == .text || field.choices != nil && spelling.emptyText != nil
            members[key(for: field)] =
                isText && (value.text ?? "").isEmpty ? .string(spelling.emptyText) : field.json(value)
        }
        return members
    }

    /// Decodes a response whose body is one record.
    @Sendable public func record(in response: HTTPResponse) throws(NetworkError) -> AnyRecord {
        try response.decoded { decoder in
            var record = try record(from: decoder)
            let known =
                keys
                + ["id", spelling.createdAt, spelling.updatedAt, spelling.image, spelling.version].compactMap { $0 }
            let all = Set(try decoder.container(keyedBy: AnyKey.self).allKeys.map(\.stringValue))
            record.otherFields = Array(all.subtracting(known.map(\.stringValue) + spelling.ownKeys).sorted().prefix(20))
            return record
        }
    }

    /// Reads one record from within a larger reply.
    public func record(from decoder: any Decoder) throws -> AnyRecord {
        let object = try decoder.container(keyedBy: AnyKey.self)
        let id = try object.id(forKey: "id")
        let fields = try FieldValues(schema) { try value(of: $0, in: object) }
        let updatedAt = try spelling.updatedAt.map(object.timestamp)
        let image = schema.hasPicture ? try object.decodeIfPresent(String.self, forKey: spelling.image) : nil
        return AnyRecord(
            id: id, fields: fields,
            version: try spelling.version.map { try object.decode(Int.self, forKey: $0) } ?? updatedAt?.microseconds
                ?? 1,
            createdAt: try spelling.createdAt.map(object.timestamp) ?? .notGiven, updatedAt: updatedAt ?? .notGiven,
            imageURL: image.flatMap { $0.isEmpty ? nil : spelling.imageURL(id, $0) })
    }

    /// Decodes a page of a list that is paged with `skip` and `limit`, such as `{"data": […], "count": 57}`. The next
    /// page starts where this one ends, so the server may return fewer rows than were requested.
    public func page(in response: HTTPResponse, rows: AnyKey, total: AnyKey, at position: PagePosition)
        throws(NetworkError) -> Page<AnyRecord>
    {
        try response.decoded { decoder in
            let reply = try decoder.container(keyedBy: AnyKey.self)
            let (readable, unreadable) = try reply.superDecoder(forKey: rows).rows(record(from:))
            let count = try reply.decode(Int.self, forKey: total)
            let end = position.skipped + readable.count + unreadable.count
            return Page(
                readable, next: .cursor(String(end)), hasMore: end < count, totalCount: count, unreadable: unreadable)
        }
    }

    private func value(of field: FieldInfo, in object: KeyedDecodingContainer<AnyKey>) throws -> FieldValue {
        let key = keys[field.index]
        if !field.isRequired {
            // A missing key is `unknown`, so that the field's default is not mistaken for the server's value.
            guard object.contains(key) else { return .unknown }
            if try object.decodeNil(forKey: key) { return field.canBeEmpty ? field.cleared : .unknown }
        }
        guard let value = try spelledValue(of: field, at: key, in: object) else {
            throw try object.superDecoder(forKey: key).unusableValue
        }
        return value == .text("") || value == .list([]) && field.isSet ? field.cleared : value
    }

    /// Returns nil if the value has the right JSON type but is not valid for the field.
    private func spelledValue(of field: FieldInfo, at key: AnyKey, in object: KeyedDecodingContainer<AnyKey>) throws
        -> FieldValue?
    {
        switch field.kind.jsonShape {
        case .integer: return .number(try object.decode(Int.self, forKey: key))
        case .flag: return try object.decode(Bool.self, forKey: key).fieldValue
        case .strings where field.isSet:
            return field.value(list: try object.decode([WireID].self, forKey: key).map(\.value))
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

extension PagePosition {
    /// The number of rows before this position, in a list that `RecordJSON.page(in:rows:total:at:)` decodes.
    public var skipped: Int { cursor.flatMap { Int($0) } ?? 0 }
}

extension FieldInfo {
    package func json(_ value: FieldValue) -> JSONValue {
        switch (value, kind.jsonShape) {
        case (.empty, _), (.unknown, _): .null
        case (.list(let list), _): .strings(list)
        case (.number(let number), .integer): .integer(number)
        case (.number(let number), .flag): .bool(number != 0)
        case (.text, _), (.number, _): .string(text(of: value))
        }
    }
}
