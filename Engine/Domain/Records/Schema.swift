import Foundation

// The sync core knows only how a field is stored and merged. The engine attaches everything else, such as kinds and
// limits, to the core's `Schema` and `FieldInfo`, and reads it back through these extensions.

/// What the engine knows about a collection, beyond what the core knows.
private final class CollectionRules: SchemaRules {
    let type: any RecordFields.Type
    let check: @Sendable (_ old: FieldValues?, _ new: FieldValues) -> [FieldError]

    init<Fields: RecordFields>(_ type: Fields.Type) {
        self.type = type
        check = { old, new in Fields.check(from: old.map(Fields.init(values:)), to: Fields(values: new)) }
    }

    func brokenFields(from old: FieldValues, to new: FieldValues) -> [String] { check(old, new).map(\.field) }

    func text(of number: Int, storedAs kindName: String) -> String {
        FieldKind(ofNumberStoredAs: kindName)?.text(of: .number(number)) ?? String(number)
    }
}

extension Schema {
    /// Create one schema for each type and keep it as that type's `schema`, since schemas compare by identity.
    public convenience init<Fields: RecordFields>(_ type: Fields.Type) {
        let fields = Fields.fields.enumerated().map { FieldInfo($1, index: $0, defaults: Fields()) }
        let title = fields.first { $0.kind == .text && !$0.isLongText && !$0.isCustom }
        self.init(Fields.collection, fields: fields, titleField: title, rules: CollectionRules(type))
    }

    private var collectionRules: CollectionRules {
        guard let rules = rules as? CollectionRules else {
            preconditionFailure("The schema was not made from RecordFields.")
        }
        return rules
    }

    /// The struct that the schema was made from.
    public var type: any RecordFields.Type { collectionRules.type }
    /// Whether the server keeps a picture for each record.
    public var hasPicture: Bool { type.hasPicture }
    /// The fields that a list can be sorted by.
    public var sortableFields: [FieldInfo] { fields.filter { !$0.isLongText } + [.createdAt, .updatedAt] }

    package func check(_ old: FieldValues?, _ new: FieldValues) -> [FieldError] { collectionRules.check(old, new) }
}

extension FieldInfo {
    /// The maximum number of characters in a short text, unless its field has the rule `atMost`.
    public static let shortText = 200
    /// The whole numbers that JSON and spreadsheets keep exactly.
    static let anyWholeNumber = -999_999_999_999_999...999_999_999_999_999

    fileprivate convenience init<Fields>(_ field: Field<Fields>, index: Int, defaults: Fields) {
        let rules = InputRules(kind: field.kind, isOptional: field.isOptional, rules: field.rules)
        self.init(
            field.name, index: index, storage: rules.kind.storage, kindName: rules.storedKind,
            defaultValue: field.read(defaults), options: rules.options, format: rules)
    }

    private var rules: InputRules { format as? InputRules ?? .ownTime }

    /// The kind that follows from the field's Swift type, after the rules `places` and `oneOf` are applied.
    public var kind: FieldKind { rules.kind }
    /// Long text keeps its spaces, and is left out of tables.
    public var isLongText: Bool { rules.isLongText }
    /// Whether the server may have a choice that is not in the list.
    public var keepsOtherChoices: Bool { rules.keepsOtherChoices }
    package var isCustom: Bool { rules.customType != nil }
    package var maximum: Int { rules.maximum }
    package var range: ClosedRange<Int> { rules.range }
    var reader: InputRules.Reader? { rules.reader }

    /// Whether a server with `Capability.queries` can sort by the field.
    public var isSortedByServers: Bool { isOwnTime || kind.isSortedByServers && !isLongText }
    /// The texts that a user may enter. Nil if the field is not a choice.
    public var choices: [String]? { rules.choices }

    /// The name under which a list can be filtered by one value of this field, such as `category` or `tag`.
    public var filterName: String? {
        if storage == .list { return name.hasSuffix("s") ? String(name.dropLast()) : name }
        return choices != nil || target != nil ? name : nil
    }
}
