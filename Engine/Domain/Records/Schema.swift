import Foundation
import StrataDomain

/// A collection's table without its Swift type. The engine works from this, so it serves every collection.
public final class Schema: Equatable, Sendable {
    /// What one record and many are called.
    public let name: CollectionName
    /// Every field, in the table's order. A record's own times are not among them.
    public let fields: [FieldInfo]
    /// Those that are not read-only.
    public let editableFields: [FieldInfo]
    /// Whether the server keeps a picture for each record.
    public let hasPicture: Bool
    /// The struct that it was made from.
    public let type: any RecordFields.Type
    let check: @Sendable (_ old: FieldValues?, _ new: FieldValues) -> [FieldError]

    /// Make one for each type and keep it as that type's `schema`, since schemas compare by identity.
    public init<Fields: RecordFields>(_ type: Fields.Type) {
        self.type = type
        name = Fields.collection
        fields = Fields.fields.enumerated().map { FieldInfo($1, index: $0, defaults: Fields()) }
        editableFields = fields.filter { !$0.isReadOnly }
        hasPicture = Fields.hasPicture
        check = { old, new in Fields.check(from: old.map(Fields.init(values:)), to: Fields(values: new)) }
    }

    /// A schema equals only itself, not another that was made from the same type.
    public static func == (left: Schema, right: Schema) -> Bool { left === right }

    /// The field with exactly this name. Nil for any other, also for a record's own times.
    public func field(_ name: String) -> FieldInfo? { fields.first { $0.name == name } }

    /// What a list can be sorted by.
    public var sortableFields: [FieldInfo] { fields.filter { !$0.isLongText } + [.createdAt, .updatedAt] }

    /// The field that names a record in messages and in other collections' tables: the first short text.
    public var titleField: FieldInfo? { fields.first { $0.kind == .text && !$0.isLongText && !$0.isCustom } }
}

private struct OwnTime {
    var time = Date(timeIntervalSince1970: 0)
}

/// What the engine knows of one field. It is a class because it is handed around for every value of every record.
public final class FieldInfo: Equatable, Sendable {
    /// The most characters in a short text, unless its field has the rule `atMost`.
    public static let shortText = 200
    /// Every record's own times, as fields to sort and filter by. They are in no schema's table.
    public static let createdAt = FieldInfo(
        Field("created_at", \OwnTime.time, .readOnly), index: -1, defaults: OwnTime())
    /// The time of a record's last change, as a field to sort and filter by.
    public static let updatedAt = FieldInfo(
        Field("updated_at", \OwnTime.time, .readOnly), index: -2, defaults: OwnTime())
    /// What JSON and spreadsheets carry exactly.
    static let anyWholeNumber = -999_999_999_999_999...999_999_999_999_999

    /// What users call it, in commands, conditions and files.
    public let name: String
    /// Its place in the table.
    public let index: Int
    /// That of its Swift type, as the rules `places` and `oneOf` have changed it.
    public let kind: FieldKind
    /// Whether its Swift type is an `Optional`. See `canBeEmpty` for whether it can be cleared.
    public let isOptional: Bool
    /// Whether a user must give it a value. Never true for a read-only field.
    public let isRequired: Bool
    /// Whether the server sets it. It is then never asked for, sent or merged.
    public let isReadOnly: Bool
    /// The name of its `CustomFieldType`, if it has one.
    package let customType: String?
    package var isCustom: Bool { customType != nil }
    /// Its name in an earlier build.
    public let formerName: String?
    /// Long text keeps its spaces, and is left out of tables.
    public let isLongText: Bool
    /// What it holds in a record that was made by `init()`.
    public let defaultValue: FieldValue
    /// Whether the server may have a choice that is not in the list.
    public let keepsOtherChoices: Bool
    package let maximum: Int
    package let range: ClosedRange<Int>
    let reader: (@Sendable (String) throws(ValidationError) -> FieldValue)?

    fileprivate init<Fields>(_ field: Field<Fields>, index: Int, defaults: Fields) {
        var kind = field.kind
        var (isRequired, isLongText, isReadOnly) = (false, false, false)
        var customType: String?
        var formerName: String?
        var reader: (@Sendable (String) throws(ValidationError) -> FieldValue)?
        var maximum: Int?
        var range = Self.anyWholeNumber
        for rule in field.rules {
            switch rule {
            case .required: isRequired = true
            case .longText: isLongText = true
            case .readOnly: isReadOnly = true
            case .renamedFrom(let name): formerName = name
            case .reader(let read): reader = read
            case .custom(let type, let read): (reader, customType) = (read, type)
            case .atMost(let limit): maximum = limit
            case .within(let limits): range = limits
            case .places(let places): kind = .decimal(places: places)
            case .oneOf(let choices): kind = .choice(choices)
            }
        }
        name = field.name
        self.index = index
        self.kind = kind
        self.maximum =
            maximum ?? (kind == .tags ? 20 : kind.storage == .list ? 1_000 : isLongText ? 10_000 : Self.shortText)
        self.range = range
        self.reader = reader
        self.formerName = formerName
        self.customType = customType
        self.isReadOnly = isReadOnly
        self.isRequired = isRequired && !isReadOnly
        self.isLongText = isLongText && kind == .text
        isOptional = field.isOptional
        keepsOtherChoices = field.kind == .text && kind != .text
        defaultValue = field.read(defaults)
    }

    /// A field equals only itself, not one of the same name in another schema.
    public static func == (left: FieldInfo, right: FieldInfo) -> Bool { left === right }

    /// Whether its type can hold no value: an optional, a plain text or a list. It may still be required.
    public var canBeEmpty: Bool { isOptional || kind == .text && !isCustom || kind.storage == .list }
    /// Whether a search for a text looks in it.
    public var isSearched: Bool { kind == .text || kind == .tags }
    /// Whether a server with `Capability.queries` sorts by it.
    public var isSortedByServers: Bool { isOwnTime || kind.isSortedByServers && !isLongText }
    /// Whether it is `createdAt` or `updatedAt`, whose values are not in a record's fields.
    public var isOwnTime: Bool { index < 0 }
    /// The texts that a user may enter. Nil for a field that is no choice.
    public var choices: [String]? { if case .choice(let choices) = kind { choices } else { nil } }
    /// Whether it holds any number of references, which are merged as a set.
    public var isSet: Bool { if case .references = kind { true } else { false } }

    /// The collection that its reference, or each of its references, leads to.
    public var target: CollectionName? {
        switch kind {
        case .reference(let target), .references(let target): target
        default: nil
        }
    }

    /// The name under which a list can be narrowed to one value of this field, if it can: `category`, or `tag`.
    public var filterName: String? {
        if kind.storage == .list { return name.hasSuffix("s") ? String(name.dropLast()) : name }
        return choices != nil || target != nil ? name : nil
    }
}
