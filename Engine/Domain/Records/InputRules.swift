/// One field's kind and its limits on input. The sync core carries this as the field's format.
final class InputRules: FieldFormat {
    typealias Reader = @Sendable (String) throws(ValidationError) -> FieldValue

    /// The rules of `FieldInfo.createdAt` and `FieldInfo.updatedAt`.
    static let ownTime = InputRules(kind: .dateTime, isOptional: false, rules: [.readOnly])

    let kind: FieldKind
    let options: FieldInfo.Options
    /// The name of the field's `CustomFieldType`, if it has one.
    let customType: String?
    let isLongText: Bool
    let keepsOtherChoices: Bool
    let maximum: Int
    let range: ClosedRange<Int>
    let reader: Reader?

    init(kind kindOfType: FieldKind, isOptional: Bool, rules: [Rule]) {
        var kind = kindOfType
        var options = FieldInfo.Options()
        var isLongText = false
        var customType: String?
        var reader: Reader?
        var maximum: Int?
        var range = FieldInfo.anyWholeNumber
        for rule in rules {
            switch rule {
            case .required: options.isRequired = true
            case .longText: isLongText = true
            case .readOnly: options.isReadOnly = true
            case .renamedFrom(let name): options.formerName = name
            case .reader(let read): reader = read
            case .custom(let type, let read): (reader, customType) = (read, type)
            case .atMost(let limit): maximum = limit
            case .within(let limits): range = limits
            case .places(let places): kind = .decimal(places: places)
            case .oneOf(let choices): kind = .choice(choices)
            }
        }
        options.isOptional = isOptional
        options.isRequired = options.isRequired && !options.isReadOnly
        options.canBeEmpty = kind == .text && customType == nil
        options.isSearched = kind == .text || kind == .tags
        options.hasSortKey = kind == .text && !isLongText
        switch kind {
        case .reference(let target), .references(let target): options.target = target
        default: break
        }
        self.kind = kind
        self.options = options
        self.customType = customType
        self.isLongText = isLongText && kind == .text
        self.maximum =
            maximum ?? (kind == .tags ? 20 : kind.storage == .list ? 1_000 : isLongText ? 10_000 : FieldInfo.shortText)
        self.range = range
        self.reader = reader
        keepsOtherChoices = kindOfType == .text && kind != .text
    }

    var choices: [String]? { if case .choice(let choices) = kind { choices } else { nil } }

    /// The name of the field's kind in the local database. Changing a name changes the stored format. A read-only field
    /// gets a different name, so that a queued value for a field that has become read-only is reported, and not dropped
    /// silently.
    var storedKind: String {
        let own = customType.map { "custom:" + $0.filter { !$0.isWhitespace } }
        let name = keepsOtherChoices ? "choice" : isLongText ? "longtext" : own ?? kind.storedName
        return name + (options.isReadOnly ? "!" : "")
    }

    func text(of value: FieldValue) -> String { kind.text(of: value) }

    /// Whether a value that was stored under another kind is still valid for this field. Version 3 of the stored format
    /// had no kinds, so `kindName` is empty for values from that version.
    func canKeep(_ value: FieldValue, storedAs kindName: String) -> Bool {
        if Set([kindName, storedKind]) == ["text", "longtext"] { return true }
        guard !options.isReadOnly else { return false }
        // A custom type with another name may be the same type after a rename, so try to parse the value.
        let wasCustom = kindName.hasPrefix("custom") && customType != nil
        guard wasCustom || kindName.isEmpty || kindName.hasPrefix("choice") && choices != nil else { return false }
        return switch value {
        case .empty, .unknown: options.isOptional
        case .text(let text) where wasCustom: text.isEmpty ? !options.isOptional : (try? reader?(text)) == value
        case .text(let text): kind.storage == .text && (keepsOtherChoices || choices?.contains(text) != false)
        case .list: kind.storage == .list
        case .number: kind.storage == .number
        }
    }
}
