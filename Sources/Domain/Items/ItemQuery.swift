/// The filters, sort order and page size for a list of items.
public struct ItemQuery: Equatable, Sendable {
    public static let pageSizes = 1...1_000
    public static let pageNumbers = 1...1_000_000_000

    /// The field to sort by. The raw value is the field's name in the API.
    public enum Sort: String, CaseIterable, Sendable {
        case name, price
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    /// Text to search for in the name, description and tags. The match is literal and ignores case.
    public var text: String?
    /// Limits the list to this category. Nil means all categories.
    public var category: String?
    /// Limits the list to items with this tag. Nil means no tag filter.
    public var tag: String?
    public var sort: Sort
    public var isDescending: Bool
    /// The maximum number of items on a page. The value must be in `pageSizes`.
    public var pageSize: Int

    /// The default query lists all items, oldest first, with 20 items per page.
    public init(
        text: String? = nil, category: String? = nil, tag: String? = nil, sort: Sort = .createdAt,
        isDescending: Bool = false, pageSize: Int = 20
    ) {
        self.text = text
        self.category = category
        self.tag = tag
        self.sort = sort
        self.isDescending = isDescending
        self.pageSize = pageSize
    }
}

/// One page of a list of items.
public struct ItemPage: Equatable, Codable, Sendable {
    /// The items in the query's sort order. The rows in `unreadable` are not included.
    public var items: [Item]
    /// The first page has the number 1.
    public let number: Int
    public let totalPages: Int
    /// The number of items that match the query, on all pages together.
    public let totalCount: Int
    /// The rows that could not be decoded. A bad row does not make the whole page fail.
    public let unreadable: [UnreadableRow]

    /// The totals are not checked against `items`.
    public init(_ items: [Item], number: Int, totalPages: Int, totalCount: Int, unreadable: [UnreadableRow] = []) {
        self.items = items
        self.number = number
        self.totalPages = totalPages
        self.totalCount = totalCount
        self.unreadable = unreadable
    }

    public var hasMore: Bool { number < totalPages }
}
