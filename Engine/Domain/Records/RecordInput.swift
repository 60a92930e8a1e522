/// The texts that a user typed, by field name. An absent field is not changed, and an empty text clears its field. A
/// reference is given as an id or a name. In an edit, the names `price+` and `price-` increase and decrease `price`.
public typealias RecordInput = [String: String]

extension Schema {
    /// Applies `input` to `current`, or to a new record if `current` is nil, and checks the result against every rule.
    /// A value that does not change is kept, even if it would be invalid as a new value.
    /// - Parameter isRestoring: Pass true for values that were on the server before. They may exceed the fields'
    ///   limits.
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

    /// Validates each typed value by itself. Use this when the record has not been loaded.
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

    /// Parses a text that replaces an existing value. A field that cannot be empty, such as a number, rejects a blank
    /// text. Otherwise the field would get its default, which would look like a value that the user chose.
    fileprivate func replacement(_ typed: String) throws(ValidationError) -> FieldValue {
        guard canBeEmpty || keepsOtherChoices || !typed.trimmed.isEmpty else { throw .required }
        return try value(of: typed)
    }

    /// Parses a list of tags. A tag that is also in `old` stays exactly as it is, including its spaces and duplicates.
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

    /// Parses a value that a program wrote, ignoring the limits on user input. Returns nil if this field cannot hold
    /// the value.
    public func value(written text: String) -> FieldValue? {
        if text.isEmpty { return canBeEmpty || choices != nil && !isRequired ? cleared : kind.value(written: text) }
        if isCustom { return try? reader?(text) }
        return keepsOtherChoices ? .text(text) : kind.value(written: text)
    }

    /// Parses and validates a text that a user typed.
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
