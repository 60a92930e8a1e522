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
        var values = current ?? FieldValues(self) { $0.isReadOnly ? .unknown : $0.defaultValue }
        var errors = input.keys.filter { field($0) == nil }.map { FieldError($0, .notOneOf(fields.map(\.name))) }
        for field in fields {
            guard let text = input[field.name] ?? (current == nil && field.isRequired ? "" : nil) else { continue }
            guard text != current?.text(of: field) || current?[field] == .unknown && !field.isReadOnly else { continue }
            do {
                values[field] = try current == nil ? field.value(of: text) : field.replacement(text)
                if field.kind == .tags, let old = current?[field].list, values[field] != field.cleared {
                    values[field] = .list(try field.tags(in: text, keeping: old))
                }
            } catch {
                if isRestoring, !text.trimmed.isEmpty, let value = field.value(written: text) {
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

    /// Reads what a user typed in place of a value. A number or the like cannot be cleared, since its default would
    /// pass for something that they meant.
    fileprivate func replacement(_ typed: String) throws(ValidationError) -> FieldValue {
        guard canBeEmpty || keepsOtherChoices || !typed.trimmed.isEmpty else { throw .required }
        return try value(of: typed)
    }

    /// Reads a list of tags. Those that are among the `old` ones stay exactly as they are, with any spaces and repeats.
    fileprivate func tags(in text: String, keeping old: [String]) throws(ValidationError) -> [String] {
        var unclaimed = old
        var tags: [String] = []
        for (index, part) in TagList.parts(of: text).enumerated() {
            // `TagList.text(of:)` puts one space after each comma.
            let tag = index > 0 ? String(part.trimmingPrefix(" ")) : part
            if let place = unclaimed.firstIndex(of: tag) {
                tags.append(unclaimed.remove(at: place))
            } else if !tag.trimmed.isEmpty, !tags.contains(tag.trimmed) {
                tags += try value(of: TagList.text(of: [tag])).ids.filter { !tags.contains($0) }
            }
        }
        return tags
    }

    /// Reads a value as a program wrote it, with no regard to the limits on what a user may type.
    /// Nil for a text that this field cannot hold.
    public func value(written text: String) -> FieldValue? {
        if text.isEmpty { return canBeEmpty || choices != nil && !isRequired ? cleared : kind.value(written: text) }
        if isCustom { return try? reader?(text) }
        return keepsOtherChoices ? .text(text) : kind.value(written: text)
    }

    /// Reads what a user typed.
    public func value(of typed: String) throws(ValidationError) -> FieldValue {
        guard !isReadOnly else { throw .input(.readOnly) }
        let text = isLongText ? typed : typed.trimmed
        guard !text.isEmpty else {
            if isRequired { throw .required }
            return cleared
        }
        if let reader { return try reader(text) }
        let value = try kind.value(typed: text, maximum: maximum, range: range)
        guard value == .list([]) else { return value }
        if isRequired { throw .required }
        return cleared
    }
}
