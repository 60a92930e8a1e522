public import Domain

/// Fields as a user typed them, by name. An absent one is left alone, and an empty one is cleared.
/// A reference is an id or a name. In an edit, `price+` and `price-` raise and lower the field `price`.
public typealias RecordInput = [String: String]

extension Schema {
    /// Applies `input` to `current`, or to a new record when that is nil, and checks the result by every rule.
    /// A value that is there already is kept as it is, even if it would not be accepted as a new one.
    /// - Parameter isRestoring: Set for values that the server has had, which need not be within the fields' limits.
    public func apply(_ input: RecordInput, to current: FieldValues?, isRestoring: Bool = false) -> (
        values: FieldValues, errors: [FieldError]
    ) {
        if let current, input.keys.contains(where: Adjustment.isStep) {
            let adjustment = ParsedAdjustment(Adjustment(input), for: self)
            return adjustment.stepErrors.isEmpty ? adjustment.apply(to: current) : (current, adjustment.stepErrors)
        }
        var values = current ?? FieldValues(self, \.defaultValue)
        var errors = input.keys.filter { field($0) == nil }.map { FieldError($0, .notOneOf(fields.map(\.name))) }
        for field in fields {
            guard let text = input[field.name] ?? (current == nil && field.isRequired ? "" : nil) else { continue }
            guard text != current?.text(of: field) || current?[field] == .unknown else { continue }
            do { values[field] = try current == nil ? field.value(of: text) : field.replacement(text) } catch {
                if isRestoring, let value = field.valueBeyondLimits(text) {
                    values[field] = value
                } else {
                    errors.append(FieldError(field.name, error))
                }
            }
        }
        return (values, errors.isEmpty && values != current ? check(current, values) : errors)
    }

    /// What is wrong with each typed value by itself, for when the record is not at hand.
    public func errors(inEdit input: RecordInput) -> [FieldError] {
        ParsedAdjustment(Adjustment(input), for: self).stepErrors
            + fields.compactMap { field in
                do throws(ValidationError) {
                    if let text = input[field.name] { _ = try field.replacement(text) }
                    return nil
                } catch { return FieldError(field.name, error) }
            }
    }
}

extension FieldInfo {
    /// A value as a user would type it.
    public func text(of value: FieldValue) -> String {
        switch value {
        case .text(let text): text
        case .number where kind == .price: Price(fieldValue: value)?.description ?? ""
        case .number(let number) where kind == .yesOrNo: number == 0 ? "no" : "yes"
        case .number(let number): String(number)
        case .list(let tags): TagList.text(of: tags)
        case .empty, .unknown: ""
        }
    }

    /// What the field holds when it has been cleared.
    public var cleared: FieldValue {
        if isOptional { return .empty }
        return kind == .text ? .text("") : kind == .tags ? .list([]) : defaultValue
    }

    /// Reads what a user typed in place of a value. A number or the like cannot be cleared, since its default would
    /// pass for something that they meant.
    fileprivate func replacement(_ typed: String) throws(ValidationError) -> FieldValue {
        guard canBeEmpty || keepsOtherChoices || !typed.trimmed.isEmpty else { throw .required }
        return try value(of: typed)
    }

    /// Nil for a text that is no value of this kind at all.
    fileprivate func valueBeyondLimits(_ text: String) -> FieldValue? {
        switch kind {
        case _ where text.trimmed.isEmpty: nil
        case .text: .text(text)
        case .choice: keepsOtherChoices ? .text(text) : nil
        case .wholeNumber: Int(text).map(FieldValue.number)
        case .tags: .list(TagList.tags(in: text))
        case .price, .yesOrNo, .date, .reference: nil
        }
    }

    /// Reads what a user typed.
    public func value(of typed: String) throws(ValidationError) -> FieldValue {
        let text = isLongText ? typed : typed.trimmed
        guard !text.isEmpty else {
            if isRequired { throw .required }
            return cleared
        }
        if let reader { return try reader(text) }
        switch kind {
        case .text, .reference:
            guard text.unicodeScalars.count <= maximum else { throw .tooLong(maximum: maximum) }
            return .text(text)
        case .wholeNumber:
            return .number(try Int(typed: text, in: range))
        case .price:
            return try Price(typed: text).fieldValue
        case .yesOrNo:
            if ["yes", "y", "true", "1"].contains(text.lowercased()) { return true.fieldValue }
            guard ["no", "n", "false", "0"].contains(text.lowercased()) else { throw .notOneOf(["yes", "no"]) }
            return false.fieldValue
        case .date:
            guard let date = CalendarDate(text) else { throw .input(.notADate) }
            return date.fieldValue
        case .choice(let choices):
            guard let choice = choices.first(where: { $0.lowercased() == text.lowercased() }) else {
                throw .notOneOf(choices)
            }
            return .text(choice)
        case .tags:
            let tags = TagList.tags(in: text)
            guard tags.count <= maximum else { throw .tooMany(maximum: maximum) }
            guard tags.allSatisfy({ $0.unicodeScalars.count <= Self.tagLength }) else {
                throw .tooLong(maximum: Self.tagLength)
            }
            return tags.isEmpty ? cleared : .list(tags)
        }
    }
}
