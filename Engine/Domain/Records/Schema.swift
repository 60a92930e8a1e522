import Domain

/// A collection's table without its Swift type. The engine works from this, so it serves every collection.
public final class Schema: Equatable, Sendable {
    public let name: CollectionName
    public let fields: [FieldInfo]
    public let hasPicture: Bool
    public let type: any RecordFields.Type
    let check: @Sendable (_ old: FieldValues?, _ new: FieldValues) -> [FieldError]

    public init<Fields: RecordFields>(_ type: Fields.Type) {
        self.type = type
        name = Fields.collection
        fields = Fields.fields.enumerated().map { FieldInfo($1, index: $0) }
        hasPicture = Fields.hasPicture
        check = { old, new in Fields.check(from: old.map(Fields.init(values:)), to: Fields(values: new)) }
    }

    public static func == (left: Schema, right: Schema) -> Bool { left === right }

    public func field(_ name: String) -> FieldInfo? { fields.first { $0.name == name } }

    /// The field that names a record in messages and in other collections' tables: the first short text.
    public var titleField: FieldInfo? { fields.first { $0.kind == .text && !$0.isLongText } }
}

/// What the engine knows of one field. It is a class because it is handed around for every value of every record.
public final class FieldInfo: Equatable, Sendable {
    public static let shortText = 200
    static let tagLength = 50
    /// What JSON and spreadsheets carry exactly.
    static let anyWholeNumber = -999_999_999_999_999...999_999_999_999_999

    public let name: String
    /// Its place in the table.
    public let index: Int
    public let kind: FieldKind
    public let isOptional: Bool
    public let isRequired: Bool
    /// Long text keeps its spaces, and is left out of tables.
    public let isLongText: Bool
    public let defaultValue: FieldValue
    /// Whether the server may have a choice that is not in the list.
    public let keepsOtherChoices: Bool
    let maximum: Int
    let range: ClosedRange<Int>
    let reader: (@Sendable (String) throws(ValidationError) -> FieldValue)?

    fileprivate init<Fields: RecordFields>(_ field: Field<Fields>, index: Int) {
        var kind = field.kind
        let isLongText = field.rules.contains { if case .longText = $0 { true } else { false } }
        var isRequired = false
        var reader: (@Sendable (String) throws(ValidationError) -> FieldValue)?
        var maximum = field.kind == .tags ? 20 : isLongText ? 10_000 : Self.shortText
        var range = Self.anyWholeNumber
        for rule in field.rules {
            switch rule {
            case .longText: break
            case .required: isRequired = true
            case .reader(let read): reader = read
            case .atMost(let limit): maximum = limit
            case .within(let limits): range = limits
            case .oneOf(let choices): kind = .choice(choices)
            }
        }
        name = field.name
        self.index = index
        self.kind = kind
        self.maximum = maximum
        self.range = range
        self.isLongText = isLongText && kind == .text
        isOptional = field.isOptional
        self.isRequired = isRequired
        self.reader = reader
        keepsOtherChoices = kind != field.kind
        defaultValue = field.read(Fields())
    }

    public static func == (left: FieldInfo, right: FieldInfo) -> Bool { left === right }

    public var canBeEmpty: Bool { isOptional || kind == .text || kind == .tags }
    public var isSearched: Bool { kind == .text || kind == .tags }
    public var isSortable: Bool { [.text, .wholeNumber, .price, .date].contains(kind) && !isLongText }
    public var choices: [String]? { if case .choice(let choices) = kind { choices } else { nil } }
    public var target: CollectionName? { if case .reference(let target) = kind { target } else { nil } }

    /// The name under which a list can be narrowed to one value of this field, if it can: `category`, or `tag`.
    public var filterName: String? {
        switch kind {
        case .choice, .reference: name
        case .tags: name.hasSuffix("s") ? String(name.dropLast()) : name
        default: nil
        }
    }
}
