/// Which items a list holds, and in what order.
public struct ItemQuery: Equatable, Sendable {
    /// The values that `pageSize` may have.
    public static let pageSizes = 1...1_000
    /// The numbers of the pages that may be asked for.
    public static let pageNumbers = 1...1_000_000_000

    /// The field to order by. The raw value is its name on the wire.
    public enum Sort: String, CaseIterable, Sendable {
        case name, price
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    /// A literal to find in any name, description or tag, ignoring case.
    public var text: String?
    /// Only items of this category. Nil for all.
    public var category: String?
    /// Only items that have this tag. Nil for all.
    public var tag: String?
    /// The default is the time of creation.
    public var sort: Sort
    /// Whether the greatest or newest comes first. The default is no.
    public var isDescending: Bool
    /// The most items on a page, within `pageSizes`. The default is 20.
    public var pageSize: Int

    /// With no arguments, it is every item, oldest first and 20 to a page.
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

/// One part of a list of items.
public struct ItemPage: Equatable, Codable, Sendable {
    /// In the query's order, without the rows in `unreadable`.
    public var items: [Item]
    /// The first page has the number 1.
    public let number: Int
    /// How many pages the whole list has.
    public let totalPages: Int
    /// How many items match the query, on all pages together.
    public let totalCount: Int
    /// The rows that the server sent in a form that cannot be used. They do not lose the others.
    public let unreadable: [UnreadableRow]

    /// Takes the totals as they are given, and does not check them against `items`.
    public init(_ items: [Item], number: Int, totalPages: Int, totalCount: Int, unreadable: [UnreadableRow] = []) {
        self.items = items
        self.number = number
        self.totalPages = totalPages
        self.totalCount = totalCount
        self.unreadable = unreadable
    }

    /// Whether a page follows this one.
    public var hasMore: Bool { number < totalPages }
}
