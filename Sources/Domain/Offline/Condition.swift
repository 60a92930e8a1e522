/// A filter as a user types it, such as `price<20`, cut at its first sign.
public struct Condition {
    public let name: String
    public let comparison: Filter.Comparison
    public let value: String

    /// Nil for a text with no sign.
    public init?(_ text: String) {
        let name = text.unicodeScalars.prefix { !"=!<>~".unicodeScalars.contains($0) }
        let rest = text.unicodeScalars.dropFirst(name.count)
        guard let sign = Filter.Comparison.allCases.first(where: { rest.starts(with: $0.rawValue.unicodeScalars) })
        else {
            return nil
        }
        self.name = String(name).trimmed
        comparison = sign
        value = String(rest.dropFirst(sign.rawValue.count)).trimmed
    }

    fileprivate func filter(on field: FieldInfo) throws(ValidationError) -> Filter {
        guard field.comparisons.contains(comparison) else { throw .notAComparison(field.comparisons.map(\.rawValue)) }
        // As in `==`, `=>` and `<>`, which would otherwise quietly match nothing.
        guard comparison == .contains || value.first.map("=<>".contains) != true else {
            throw .notAComparison(field.comparisons.map(\.rawValue))
        }
        let parsed: FieldValue
        if value.isEmpty {
            guard field.canBeEmpty, comparison == .equal || comparison == .notEqual else { throw .required }
            parsed = field.isSearched ? .text("") : .empty
        } else {
            parsed = field.isSearched || comparison == .contains ? .text(value) : try field.value(of: value)
        }
        return Filter(field: field, comparison: comparison, value: parsed)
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
        conditions.compactMap { text in
            guard let condition = Condition(text) else {
                add([FieldError("where", .notAComparison(Filter.Comparison.allCases.map(\.rawValue)))])
                return nil
            }
            guard let field = schema.field(condition.name) else {
                add([
                    FieldError(condition.name.isEmpty ? "where" : condition.name, .notOneOf(schema.fields.map(\.name)))
                ])
                return nil
            }
            do throws(ValidationError) { return try condition.filter(on: field) } catch {
                add([FieldError(field.name, error)])
                return nil
            }
        }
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
