import Domain

/// A filter as a user types it, such as `price<20`, cut at its first sign.
public struct Condition {
    /// Each tag counts as one. SQLite refuses an expression that is twice as deep.
    static let limit = 500

    public let name: String
    public let comparison: Filter.Comparison
    public let value: String

    /// Nil for a text with no sign.
    public init?(_ text: String) {
        let name = text.unicodeScalars.prefix { !"=!<>~".unicodeScalars.contains($0) }
        let rest = text.unicodeScalars.dropFirst(name.count)
        // The last that fits, so that `<=` is not read as `<`.
        guard let sign = Filter.Comparison.allCases.last(where: { rest.starts(with: $0.rawValue.unicodeScalars) })
        else {
            return nil
        }
        self.name = String(name).trimmed
        comparison = sign
        value = String(rest.dropFirst(sign.rawValue.count)).trimmed
    }

    /// Whether its value goes on as another condition, as in `name~Tea or name~Jam`.
    public func joinsAnother(in schema: Schema) -> Bool {
        let words = value.split(whereSeparator: \.isSpace)
        return words.indices.dropLast().contains { index in
            guard ["or", "and", "||", "&&"].contains(words[index].lowercased()) else { return false }
            let next = Condition(words[(index + 1)...].prefix(2).joined(separator: " "))
            return next.flatMap { schema.field($0.name) } != nil
        }
    }

    /// A list of tags stands for one filter a tag.
    fileprivate func filters(on field: FieldInfo) throws(ValidationError) -> [Filter] {
        guard field.comparisons.contains(comparison) else {
            throw .input(.notAComparison(field.comparisons.map(\.rawValue)))
        }
        // As in `==`, `=>` and `<>`, which would otherwise quietly match nothing.
        guard comparison == .contains || value.first.map("=<>".contains) != true else {
            throw .input(.notAComparison(field.comparisons.map(\.rawValue)))
        }
        if field.kind == .tags, comparison != .contains, !value.isEmpty {
            let tags = TagList.tags(in: value)
            guard !tags.isEmpty else { throw .required }
            return tags.map { Filter(field: field, comparison: comparison, value: .text($0)) }
        }
        let parsed: FieldValue
        if value.isEmpty {
            guard field.canBeEmpty, comparison == .equal || comparison == .notEqual else { throw .required }
            parsed = field.isSearched ? .text("") : .empty
        } else if field.kind == .wholeNumber {
            // As in `quantity>0`, a bound need not be a value that the field could hold.
            parsed = .number(try Int(typed: value, in: FieldInfo.anyWholeNumber))
        } else {
            parsed = field.isSearched || comparison == .contains ? .text(value) : try field.value(of: value)
        }
        return [Filter(field: field, comparison: comparison, value: parsed)]
    }
}

extension FieldInfo {
    fileprivate var comparisons: [Filter.Comparison] {
        switch kind {
        case .text: [.equal, .notEqual, .less, .atMost, .greater, .atLeast, .contains]
        case .wholeNumber, .price, .date: [.equal, .notEqual, .less, .atMost, .greater, .atLeast]
        case .tags, .choice: [.equal, .notEqual, .contains]
        case .yesOrNo, .reference: [.equal, .notEqual]
        }
    }
}

extension Validation {
    /// Reads conditions, and notes what is wrong with any.
    mutating func filters(_ conditions: [String], in schema: Schema) -> [Filter] {
        var filters: [Filter] = []
        for text in conditions {
            guard let condition = Condition(text) else {
                add([FieldError("where", .input(.notAComparison(Filter.Comparison.allCases.map(\.rawValue))))])
                continue
            }
            guard let field = schema.field(condition.name) else {
                add([
                    FieldError(condition.name.isEmpty ? "where" : condition.name, .notOneOf(schema.fields.map(\.name)))
                ])
                continue
            }
            require(!condition.joinsAnother(in: schema), "where", else: .input(.joinedConditions))
            do { filters += try condition.filters(on: field) } catch { add([FieldError(field.name, error)]) }
        }
        require(filters.count <= Condition.limit, "where", else: .input(.tooManyConditions(maximum: Condition.limit)))
        return filters
    }
}

extension Schema {
    /// - Throws: `invalidInput`.
    func filters(_ conditions: [String]) throws(AppError) -> [Filter] {
        var filters: [Filter] = []
        try validate { filters = $0.filters(conditions, in: self) }
        return filters
    }
}
