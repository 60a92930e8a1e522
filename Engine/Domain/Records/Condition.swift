/// A filter as a user types it, such as `price<20`, split at its first comparison sign.
public struct Condition {
    /// The maximum number of filters in a query. Each tag in a list counts as one filter. SQLite refuses an expression
    /// that is twice as deep.
    static let limit = 500

    /// The text before the sign, trimmed. It may be empty, or may not be the name of a field.
    public let name: String
    /// The comparison that the sign stands for. Nothing has checked yet that the field supports this comparison.
    public let comparison: Filter.Comparison
    /// The text after the sign, trimmed. An empty text means "the field has no value".
    public let value: String

    /// Returns nil if the text has no comparison sign.
    public init?(_ text: String) {
        guard let parts = ConditionText(text, signs: Filter.Comparison.allCases.map(\.rawValue)),
            let sign = Filter.Comparison(rawValue: parts.sign)
        else { return nil }
        (name, comparison, value) = (parts.name, sign, parts.value)
    }

    /// Whether the value contains a second condition, as in `name~Tea or name~Jam`.
    public func joinsAnother(in schema: Schema) -> Bool {
        ConditionText.wordsAfterConjunctions(in: value).compactMap(Condition.init).contains { next in
            schema.filterableFields.contains { $0.name == next.name }
        }
    }

    /// Converts the condition to filters. For a list field, each member of the value becomes a separate filter.
    fileprivate func filters(on field: FieldInfo) throws(ValidationError) -> [Filter] {
        // Reject a double sign such as `==`, `=>` or `<>`. The second sign would become part of the value, and the
        // filter would silently match nothing.
        let hasSecondSign = comparison != .contains && value.first.map("=<>".contains) == true
        guard field.kind.comparisons.contains(comparison), !hasSecondSign else {
            throw .input(.notAComparison(field.kind.comparisons.map(\.rawValue)))
        }
        func filter(_ value: FieldValue) -> Filter { Filter(field: field, comparison: comparison, value: value) }
        guard !value.isEmpty else {
            guard field.canBeEmpty, comparison == .equal || comparison == .notEqual else { throw .required }
            return [filter(field.isSearched || field.isSet ? .text("") : .empty)]
        }
        if comparison == .contains, field.kind != .text {
            let members = TagList.tags(in: value)
            guard members.count == 1 else { throw .input(.listAfterContains) }
            return [filter(.text(members[0]))]
        }
        if comparison == .contains || field.kind == .text && !field.isCustom { return [filter(.text(value))] }
        if field.kind.storage == .list {
            let members = TagList.tags(in: value)
            guard !members.isEmpty else { throw .required }
            return members.map { filter(.text($0)) }
        }
        if field.kind == .dateTime, let day = LocalTime.system.day(value) {
            return [spanFilter(on: field, during: day)]
        }
        // Times are shown to the minute or to the second, so a typed time matches that whole minute or second.
        if field.kind == .dateTime, !value.contains(".") {
            return [spanFilter(on: field, during: try LocalTime.span(ofInput: value))]
        }
        // A comma may separate two names or be part of one name. `ReferenceLookup` decides later, by looking at the
        // records.
        if field.target != nil { return [filter(.text(value))] }
        if let choices = field.choices, !choices.contains(where: { $0.lowercased() == value.lowercased() }) {
            let values = try TagList.tags(in: value).map { text throws(ValidationError) in
                try field.kind.value(typed: text, maximum: 0, range: 0...0)
            }
            guard let first = values.first else { throw .required }
            return [Filter(field: field, comparison: comparison, value: first, alternatives: Array(values.dropFirst()))]
        }
        if field.isCustom, let reader = field.reader { return [filter(try reader(value))] }
        // The field's own limits do not apply here: `quantity>0` is valid even if the field cannot hold 0.
        return [
            filter(try field.kind.value(typed: value, maximum: FieldInfo.shortText, range: FieldInfo.anyWholeNumber))
        ]
    }

    /// Makes the filter for a value that means a span of time. For example, a date without a time means the whole day.
    private func spanFilter(on field: FieldInfo, during day: Range<Timestamp>) -> Filter {
        let (start, end) = (day.lowerBound.microseconds, day.upperBound.microseconds)
        return switch comparison {
        case .less, .atLeast: Filter(field: field, comparison: comparison, value: .number(start))
        case .atMost: Filter(field: field, comparison: .less, value: .number(end))
        case .greater: Filter(field: field, comparison: .atLeast, value: .number(end))
        case .equal, .notEqual, .contains: Filter(field: field, comparison: comparison, value: .number(start), end: end)
        }
    }
}

extension Validation {
    /// Parses the conditions into filters, and adds an error for each invalid condition.
    mutating func filters(_ conditions: [String], in schema: Schema) -> [Filter] {
        var filters: [Filter] = []
        for text in conditions {
            guard let condition = Condition(text) else {
                add([
                    FieldError(
                        InputName.conditions, .input(.notAComparison(Filter.Comparison.allCases.map(\.rawValue))))
                ])
                continue
            }
            guard let field = schema.filterableFields.first(where: { $0.name == condition.name }) else {
                let names = schema.filterableFields.map(\.name)
                add([FieldError(condition.name.isEmpty ? InputName.conditions : condition.name, .notOneOf(names))])
                continue
            }
            require(!condition.joinsAnother(in: schema), InputName.conditions, else: .input(.joinedConditions))
            do { filters += try condition.filters(on: field) } catch { add([FieldError(field.name, error)]) }
        }
        require(
            filters.count <= Condition.limit, InputName.conditions,
            else: .input(.tooManyConditions(maximum: Condition.limit)))
        return filters
    }
}

extension Schema {
    /// The fields that a condition can name, including the record's creation and update times.
    public var filterableFields: [FieldInfo] { fields + [.createdAt, .updatedAt] }
    /// Parses the conditions into filters.
    /// - Throws: `invalidInput` if any condition is invalid.
    func filters(_ conditions: [String]) throws(AppError) -> [Filter] {
        var filters: [Filter] = []
        try validate { filters = $0.filters(conditions, in: self) }
        return filters
    }
}
