/// Which items a list holds, and in what order.
public struct ItemQuery: Equatable, Sendable {
    public enum SortKey: String, CaseIterable, Sendable {
        case name, price
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    /// A literal to find in the name, description or tags, ignoring case.
    public var text: String?
    public var category: String?
    public var tag: String?
    public var sortKey: SortKey = .createdAt
    public var isDescending = false
    /// Nil asks for every item at once.
    public var pageSize: Int?

    public init(text: String? = nil, category: String? = nil, tag: String? = nil, pageSize: Int? = 20) {
        self.text = text
        self.category = category
        self.tag = tag
        self.pageSize = pageSize
    }
}

/// A list's options as a user typed them.
public struct ListInput: Sendable {
    public var text: String?
    public var category: String?
    public var tag: String?
    public var sort: String?
    public var page: String?
    public var pageSize: String?
    public var wantsAll: Bool

    public init(
        text: String? = nil, category: String? = nil, tag: String? = nil, sort: String? = nil, page: String? = nil,
        pageSize: String? = nil, wantsAll: Bool = false
    ) {
        self.text = text
        self.category = category
        self.tag = tag
        self.sort = sort
        self.page = page
        self.pageSize = pageSize
        self.wantsAll = wantsAll
    }

    public func validated() throws(AppError) -> (query: ItemQuery, pager: Pager<Item>) {
        let knownCategory = ItemFields.categories.first { $0 == category?.lowercased() }
        var query = ItemQuery(text: text, category: knownCategory ?? category, tag: tag)
        var number = 1
        try validate { form in
            for (name, value) in [("text", text), ("category", category), ("tag", tag)] {
                form.require(value != "", Field(name), else: .required)
                form.limit(value ?? "", Field(name), to: Limits.name)
            }
            number = form.number(page, Field("page"), in: 1...1_000_000_000) ?? number
            query.pageSize = form.number(pageSize, Field("per-page"), in: 1...Limits.pageSize) ?? query.pageSize
            guard let sort else { return }
            query.isDescending = sort.hasPrefix("-")
            let key = ItemQuery.SortKey(rawValue: String(sort.dropFirst(query.isDescending ? 1 : 0)))
            form.require(key != nil, Field("sort"), else: .notOneOf(ItemQuery.SortKey.allCases.map(\.rawValue)))
            query.sortKey = key ?? query.sortKey
        }
        if wantsAll { query.pageSize = nil }
        return (query, Pager(startingAt: .number(wantsAll ? 1 : number)))
    }
}
