/// One member of a collection: its fields, and the id, version and times that the server keeps for it.
public struct Record<Fields: Equatable & Sendable>: Identifiable, Equatable, Sendable {
    /// The server's id. Until the record has been sent, it is a local id that begins with `local-`.
    public var id: String
    /// The values: a collection's own struct, or `FieldValues` in an `AnyRecord`.
    public var fields: Fields
    /// The number that orders the record's versions. It is 0 for a record that the server has not seen, and always 1
    /// on a server that has no such number.
    public var version: Int
    /// The server's opaque name for this version, such as an ETag. Two tags show whether versions differ, but not which
    /// is newer. Nil where `version` is all that the server has.
    public var versionTag: String?
    /// When the record was created. It is `Timestamp.notGiven` if the server does not say.
    public var createdAt: Timestamp
    /// When the record last changed. It is `Timestamp.notGiven` if the server does not say.
    public var updatedAt: Timestamp
    /// The address of the record's picture, which may include a signature. Nil if there is no picture.
    public var imageURL: String?
    /// Whether the record shows a write that is still in the outbox.
    public var isPending: Bool
    /// Whether such a write was sent, and its reply was lost.
    public var mayBeSaved = false
    /// The JSON keys that the server sent and the schema does not have. Only a record that was fetched by id has them.
    public var otherFields: [String] = []
    /// The titles of the records that this one refers to, by field name, if the caller has looked them up.
    public var referenceTitles: [String: String] = [:]
    /// In a typed record, the fields that show their default only because their value is unknown.
    package var unknownFields: [FieldInfo] = []

    /// Creates a record with no version tag.
    public init(
        id: String, fields: Fields, version: Int, createdAt: Timestamp, updatedAt: Timestamp, imageURL: String? = nil,
        isPending: Bool = false
    ) {
        self.id = id
        self.fields = fields
        self.version = version
        self.createdAt = createdAt
        self.updatedAt = updatedAt
        self.imageURL = imageURL
        self.isPending = isPending
    }

    /// Compares everything except `otherFields`.
    public static func == (left: Record, right: Record) -> Bool {
        left.looksLike(right) && left.imageURL == right.imageURL
    }

    /// Whether the two records are equal, apart from the signature in a picture's address.
    public func looksLike(_ other: Record) -> Bool {
        (id, version, versionTag, createdAt, updatedAt) == (
            other.id, other.version, other.versionTag, other.createdAt, other.updatedAt
        )
            && (isPending, mayBeSaved, imageLocation) == (other.isPending, other.mayBeSaved, other.imageLocation)
            && (fields, referenceTitles, unknownFields) == (other.fields, other.referenceTitles, other.unknownFields)
    }

    /// `createdAt`, or nil if the server does not say.
    public var creation: Timestamp? { createdAt.ifGiven }
    /// `updatedAt`, or nil if the server does not say.
    public var lastChange: Timestamp? { updatedAt.ifGiven }
    /// The picture's address without its query, where a server puts a signature that differs on each read.
    public var imageLocation: String? { imageURL.map { String($0.prefix { $0 != "?" }) } }

    /// The same record, with its fields in another form.
    package func with<Other>(_ fields: Other) -> Record<Other> {
        var other = Record<Other>(
            id: id, fields: fields, version: version, createdAt: createdAt, updatedAt: updatedAt, imageURL: imageURL,
            isPending: isPending)
        other.versionTag = versionTag
        other.referenceTitles = referenceTitles
        other.mayBeSaved = mayBeSaved
        other.otherFields = otherFields
        return other
    }
}

/// A record of any collection, with untyped values.
public typealias AnyRecord = Record<FieldValues>

extension AnyRecord {
    /// What a record's id begins with until the server has given it an id.
    public static let localPrefix = "local-"

    /// The schema of the record's collection.
    public var schema: Schema { fields.schema }

    /// What messages call the record: the text of its schema's `titleField`, or else its id.
    public var title: String { schema.titleField.flatMap { fields[$0].text }.flatMap { $0.isEmpty ? nil : $0 } ?? id }

    /// The value of a field, or of one of the record's own times.
    public func value(of field: FieldInfo) -> FieldValue {
        field.isOwnTime ? .number((field == .createdAt ? createdAt : updatedAt).microseconds) : fields[field]
    }

    /// A number that changes with the version and with any editable field.
    public var checksum: Int {
        ([String(version) + (versionTag ?? "")] + schema.editableFields.map(fields.text)).checksum
    }

    /// Whether both have the same version number and time of creation, and neither their tags nor any editable values
    /// are known to differ.
    public func isSameVersion(as other: AnyRecord) -> Bool {
        let haveSameTag = versionTag == other.versionTag || versionTag == nil || other.versionTag == nil
        return version == other.version && haveSameTag && fields.fields(differingFrom: other.fields).isEmpty
            && identity.matches(other)
    }

    /// Whether this record differs from `stored` and does not have a higher version number, so that it may be older.
    public func contradicts(_ stored: AnyRecord) -> Bool {
        !identity.matches(stored) || version <= stored.version && !isSameVersion(as: stored)
    }

    /// Use this only for a record that was fetched by id. There, an absent JSON key means an empty value. In a row of
    /// a list, it may only mean that lists leave the field out.
    public var withAbsentAsEmpty: AnyRecord {
        var record = self
        for field in schema.fields where field.canBeEmpty && fields[field] == .unknown {
            record.fields[field] = field.cleared
        }
        return record
    }

    /// The record with its unknown values taken from `stored`, if that is the same version.
    public func completed(by stored: AnyRecord?) -> AnyRecord {
        guard let stored, isSameVersion(as: stored) else { return self }
        var record = self
        record.fields = fields.taking(schema.fields.filter { fields[$0] == .unknown }, from: stored.fields)
        record.versionTag = versionTag ?? stored.versionTag
        return record
    }
}

/// What happened to one record on the server.
public enum Change: Equatable, Sendable {
    case upsert(AnyRecord)
    case delete(id: String)

    /// The record as it is now. Nil for a delete.
    public var record: AnyRecord? { if case .upsert(let record) = self { record } else { nil } }

    /// The id of the record that was changed or deleted.
    public var id: String {
        switch self {
        case .upsert(let record): record.id
        case .delete(let id): id
        }
    }
}
