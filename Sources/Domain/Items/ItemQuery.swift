/// Which items a list holds, and in what order.
public struct ItemQuery: Equatable, Sendable {
    public static let pageSizes = 1...1_000
    public static let pageNumbers = 1...1_000_000_000

    public enum Sort: String, CaseIterable, Sendable {
        case name, price
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    /// A literal to find in any name, description or tag, ignoring case.
    public var text: String?
    public var category: String?
    public var tag: String?
    public var sort: Sort
    public var isDescending: Bool
    public var pageSize: Int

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
public struct ItemPage: Equatable, Sendable {
    public var items: [Item]
    /// The first page has the number 1.
    public let number: Int
    public let totalPages: Int
    public let totalCount: Int
    /// The rows that the server sent in a form that cannot be used. They do not lose the others.
    public let unreadable: [UnreadableRow]

    public init(_ items: [Item], number: Int, totalPages: Int, totalCount: Int, unreadable: [UnreadableRow] = []) {
        self.items = items
        self.number = number
        self.totalPages = totalPages
        self.totalCount = totalCount
        self.unreadable = unreadable
    }

    public var hasMore: Bool { number < totalPages }
}
