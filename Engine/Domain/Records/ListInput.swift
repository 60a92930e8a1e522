extension RecordQuery {
    static let pageNumbers = 1...1_000_000_000

    /// Validates a page number and page size that come from code, and so were not checked by `ListInput`.
    func errors(inPage number: Int) -> [FieldError] {
        Validation { form in
            let sizes = 1...Self.largestPage
            form.require(Self.pageNumbers.contains(number), "page", else: .notAWholeNumber(in: Self.pageNumbers))
            form.require(pageSize.map(sizes.contains) != false, InputName.pageSize, else: .notAWholeNumber(in: sizes))
        }.errors
    }
    /// Whether a server with `Capability.queries` can answer this query. Other queries are answered from the stored
    /// copy.
    public var isSimple: Bool {
        filters.allSatisfy(\.isSimple) && Set(filters.map(\.field.name)).count == filters.count
            && sorts.count == 1 && sorts[0].field.isSortedByServers
    }
}

extension Filter {
    /// Whether a server with `Capability.queries` can apply this filter. A tag with spaces or non-ASCII characters does
    /// not qualify, because the server would compare it byte by byte.
    public var isSimple: Bool {
        guard comparison == .equal, field.filterName != nil, !field.isSet, alternatives.isEmpty, let text = value.text,
            !text.isEmpty
        else {
            return false
        }
        return field.kind != .tags || text.utf8.allSatisfy { (0x21..<0x80).contains($0) }
    }
}

/// A list's options as a user typed them.
public struct ListInput: Equatable, Sendable {
    /// A literal text to find in any text field or tag. Nil means no search. An empty text is invalid.
    public var text: String?
    /// The value that each field must have. The dictionary key is the field's `FieldInfo.filterName`.
    public var filters: [String: String]
    /// Conditions that must all be true, such as `price<20`.
    public var conditions: [String] = []
    /// Filters from a `Query`, which need no parsing.
    var typedFilters: [Filter] = []
    /// The fields to sort by, such as `category,-price`. A minus sign means descending order.
    public var sort: String?
    /// The page's number. Nil means the first.
    public var page: String?
    /// The number of records on a page, from 1 to 1,000. Nil means 20.
    public var pageSize: String?
    /// Whether to return every record at once, regardless of `page` and `pageSize`.
    public var wantsAll: Bool

    /// Does not validate the options. Call `validated(for:)` for that.
    public init(
        text: String? = nil, filters: [String: String] = [:], sort: String? = nil, page: String? = nil,
        pageSize: String? = nil, wantsAll: Bool = false
    ) {
        self.text = text
        self.filters = filters
        self.sort = sort
        self.page = page
        self.pageSize = pageSize
        self.wantsAll = wantsAll
    }

    /// - Returns: The query, and the number of the page to start at.
    /// - Throws: `invalidInput`.
    public func validated(for schema: Schema) throws(AppError) -> (query: RecordQuery, page: Int) {
        var query = RecordQuery(text: text)
        var number = 1
        try validate { form in
            for (name, value) in (text.map { [("text", $0)] } ?? []) + filters.sorted(by: <).map({ ($0, $1) }) {
                form.require(!value.isEmpty, name, else: .required)
                form.limit(value, name, to: FieldInfo.shortText)
            }
            for (name, value) in filters.sorted(by: <) {
                let field = schema.fields.first { $0.filterName == name }
                form.require(field != nil, name, else: .notOneOf(schema.fields.compactMap(\.filterName)))
                guard let field else { continue }
                let known = TagList.tags(in: value).map { text in
                    field.choices?.first { $0.lowercased() == text.lowercased() }
                }
                if known.count > 1, !known.contains(nil) {
                    query.filters += form.filters([field.name + "=" + value], in: schema)
                    continue
                }
                let choice = field.choices?.first { $0.lowercased() == value.lowercased() }
                query.filters.append(Filter(field: field, comparison: .equal, value: .text(choice ?? value)))
            }
            query.filters += form.filters(conditions, in: schema) + typedFilters
            number = form.number(page, "page", in: RecordQuery.pageNumbers) ?? number
            query.pageSize =
                form.number(pageSize, InputName.pageSize, in: 1...RecordQuery.largestPage) ?? query.pageSize
            guard let sort else { return }
            let keys = sort.split(separator: ",", omittingEmptySubsequences: false).map(\.trimmed)
            query.sorts = keys.compactMap { key in
                schema.sortableFields.first { $0.name == key.trimmingPrefix("-") }.map {
                    RecordQuery.Sort($0, isDescending: key.hasPrefix("-"))
                }
            }
            // Reject unknown fields, and also a repeated field, which would have no effect the second time.
            form.require(
                Set(query.sorts.map(\.field.name)).count == keys.count, "sort",
                else: .notOneOf(schema.sortableFields.map(\.name)))
        }
        if wantsAll { query.pageSize = nil }
        return (query, wantsAll ? 1 : number)
    }
}
