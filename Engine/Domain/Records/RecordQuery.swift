public import Domain

/// Which records a list holds, and in what order.
public struct RecordQuery: Equatable, Sendable {
    public static let largestPage = 1_000

    public enum SortKey: Equatable, Sendable {
        case createdAt, updatedAt
        case field(FieldInfo)

        public var name: String {
            switch self {
            case .createdAt: "created_at"
            case .updatedAt: "updated_at"
            case .field(let field): field.name
            }
        }

        public static func all(of schema: Schema) -> [SortKey] {
            schema.fields.filter(\.isSortable).map(SortKey.field) + [.createdAt, .updatedAt]
        }
    }

    /// A literal to find in any text or tag, ignoring case.
    public var text: String?
    public var filters: [Filter] = []
    public var order = SortKey.createdAt
    public var isDescending = false
    /// Nil asks for every record at once.
    public var pageSize: Int?

    public init(text: String? = nil, pageSize: Int? = 20) {
        self.text = text
        self.pageSize = pageSize
    }
}

/// A list's options as a user typed them.
public struct ListInput: Equatable, Sendable {
    public var text: String?
    /// By `FieldInfo.filterName`.
    public var filters: [String: String]
    /// Such as `price<20`.
    public var conditions: [String] = []
    public var sort: String?
    public var page: String?
    public var pageSize: String?
    public var wantsAll: Bool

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
                let choice = field.choices?.first { $0.lowercased() == value.lowercased() }
                query.filters.append(Filter(field: field, comparison: .equal, value: .text(choice ?? value)))
            }
            query.filters += form.filters(conditions, in: schema)
            number = form.number(page, "page", in: 1...1_000_000_000) ?? number
            query.pageSize = form.number(pageSize, "per-page", in: 1...RecordQuery.largestPage) ?? query.pageSize
            guard let sort else { return }
            query.isDescending = sort.hasPrefix("-")
            let orders = RecordQuery.SortKey.all(of: schema)
            let order = orders.first { $0.name == sort.trimmingPrefix("-") }
            form.require(order != nil, "sort", else: .notOneOf(orders.map(\.name)))
            query.order = order ?? query.order
        }
        if wantsAll { query.pageSize = nil }
        return (query, wantsAll ? 1 : number)
    }
}
