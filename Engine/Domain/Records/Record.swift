public import StrataDomain

/// One thing in a collection: what the server keeps about it, and the fields that a user can edit.
public struct Record<Fields: Equatable & Sendable>: Identifiable, Equatable, Sendable {
    /// Opaque text from the server or, until the record has been sent, one that begins with `local-`.
    public var id: String
    /// Its values: a collection's own struct, or `FieldValues` in an `AnyRecord`.
    public var fields: Fields
    /// Grows with each change on the server. A record that the server has not seen has version 0.
    public var version: Int
    /// Either time is `Timestamp.notGiven` where the server does not keep it.
    public var createdAt: Timestamp
    /// When it last changed. `lastChange` is nil in place of `Timestamp.notGiven`.
    public var updatedAt: Timestamp
    /// The address of its picture, which may carry a signature. Nil if it has none.
    public var imageURL: String?
    /// Whether it shows a write that is still in the outbox.
    public var isPending: Bool
    /// Whether such a write has left, and its answer was lost.
    public var mayBeSaved = false
    /// The keys that the server sent and this build does not know. Only a record that was read by itself has them.
    public var otherFields: [String] = []
    /// The titles of the records that it refers to, by field name, where a use case has looked them up.
    public var referenceTitles: [String: String] = [:]
    /// In a typed record, the fields that show their default only because their value is unknown.
    private var unknownFields: [FieldInfo] = []

    /// It starts with no reference titles and no other fields.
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

    /// Compares everything but `otherFields`.
    public static func == (left: Record, right: Record) -> Bool {
        left.looksLike(right) && left.imageURL == right.imageURL
    }

    /// Whether they are equal, but for a picture's signature.
    public func looksLike(_ other: Record) -> Bool {
        (id, version, createdAt, updatedAt) == (other.id, other.version, other.createdAt, other.updatedAt)
            && (isPending, mayBeSaved, imageLocation) == (other.isPending, other.mayBeSaved, other.imageLocation)
            && (fields, referenceTitles, unknownFields) == (other.fields, other.referenceTitles, other.unknownFields)
    }

    /// `createdAt`, if the server keeps it.
    public var creation: Timestamp? { createdAt.ifGiven }
    /// `updatedAt`, if the server keeps it.
    public var lastChange: Timestamp? { updatedAt.ifGiven }

    /// The picture's address without its query, where a server puts a signature that differs on each read.
    public var imageLocation: String? { imageURL.map { String($0.prefix { $0 != "?" }) } }

    private func with<Other>(_ fields: Other) -> Record<Other> {
        var other = Record<Other>(
            id: id, fields: fields, version: version, createdAt: createdAt, updatedAt: updatedAt, imageURL: imageURL,
            isPending: isPending)
        other.referenceTitles = referenceTitles
        other.mayBeSaved = mayBeSaved
        other.otherFields = otherFields
        return other
    }
}

/// A record of any collection. Repositories and the engine use these; `RecordUseCase` and view models have typed ones.
public typealias AnyRecord = Record<FieldValues>

extension Record where Fields: RecordFields {
    /// The record must be this collection's. An unknown value shows as its field's default.
    public init(_ record: AnyRecord) {
        self = record.with(Fields(values: record.fields))
        unknownFields = record.schema.fields.filter { record.fields[$0] == .unknown }
    }

    /// The record without its Swift type. A value that was unknown is unknown again.
    public var erased: AnyRecord {
        var values = FieldValues(fields)
        for field in unknownFields { values[field] = .unknown }
        return with(values)
    }
}

extension AnyRecord {
    /// What a record's id begins with until the server has given it one.
    public static let localPrefix = "local-"

    /// The table of its collection.
    public var schema: Schema { fields.schema }
    /// What messages call it: the text of its schema's `titleField` or, with none, its id.
    public var title: String { schema.titleField.flatMap { fields[$0].text }.flatMap { $0.isEmpty ? nil : $0 } ?? id }

    /// A field's value, or one of the record's own times.
    public func value(of field: FieldInfo) -> FieldValue {
        field.isOwnTime ? .number((field == .createdAt ? createdAt : updatedAt).microseconds) : fields[field]
    }

    /// Changes with the version and with any editable field.
    public var checksum: Int { ([String(version)] + schema.editableFields.map(fields.text)).checksum }

    /// Whether they have one version and creation time, and no editable value is known to differ.
    public func isSameVersion(as other: AnyRecord) -> Bool {
        version == other.version && fields.fields(differingFrom: other.fields).isEmpty && identity.matches(other)
    }

    /// For a whole record. Unlike a row of a list, that leaves a key out only when it has no value for it.
    public var withAbsentAsEmpty: AnyRecord {
        var record = self
        for field in schema.fields where field.canBeEmpty && fields[field] == .unknown {
            record.fields[field] = field.cleared
        }
        return record
    }

    /// With the values that it leaves out taken from `stored`, if that is the same version.
    public func completed(by stored: AnyRecord?) -> AnyRecord {
        guard let stored, isSameVersion(as: stored) else { return self }
        var record = self
        record.fields = fields.taking(schema.fields.filter { fields[$0] == .unknown }, from: stored.fields)
        return record
    }
}

/// What a record carries when it is written out, so that an import can tell where it came from and whether it has
/// changed since.
public struct ExportMarks: Sendable {
    /// A short mark of the server and account.
    public let origin: String
    package let hasVersions: Bool

    /// `hasVersions` says whether the server raises a record's version with every change.
    public init(origin: String, hasVersions: Bool) {
        self.origin = origin
        self.hasVersions = hasVersions
    }

    /// Where a record can change and keep its version, its checksum stands in.
    public func version(of record: AnyRecord) -> Int { hasVersions ? record.version : record.checksum }
}
