/// Where a page starts.
public enum PagePosition: Hashable, Sendable {
    case number(Int)
    case cursor(String?)

    /// The page's number, counted from 1. Nil for a cursor.
    public var number: Int? { if case .number(let number) = self { number } else { nil } }
    /// Nil for a numbered page, and for the start of a list that is read by cursor.
    public var cursor: String? { if case .cursor(let cursor) = self { cursor } else { nil } }
}

/// One part of a list.
public struct Page<Element: Sendable>: Sendable {
    /// The elements that could be read, in the list's order.
    public var elements: [Element]
    /// Where the next page starts. A feed has a next position even at its end, for future changes.
    public var next: PagePosition
    /// Whether there is more to read at `next` now.
    public var hasMore: Bool
    /// How many pages the whole list has, if that is known.
    public var totalPages: Int?
    /// How many elements the whole list has, if that is known.
    public var totalCount: Int?
    /// The rows of this page that could not be read. They are not in `elements`.
    public var unreadable: [UnreadableRow]

    /// Creates a page whose source says where the next page starts.
    public init(
        _ elements: [Element], next: PagePosition, hasMore: Bool, totalPages: Int? = nil, totalCount: Int? = nil,
        unreadable: [UnreadableRow] = []
    ) {
        self.elements = elements
        self.next = next
        self.hasMore = hasMore
        self.totalPages = totalPages
        self.totalCount = totalCount
        self.unreadable = unreadable
    }

    /// Creates a numbered page of a list that has `totalCount` elements.
    public init(_ elements: [Element], number: Int, size: Int, totalCount: Int) {
        let pages = totalCount == 0 ? 1 : (totalCount - 1) / size + 1
        self.init(
            elements, next: .number(number + 1), hasMore: number < pages, totalPages: pages, totalCount: totalCount)
    }

    /// The same page with each element transformed.
    public func map<Other>(_ transform: (Element) -> Other) -> Page<Other> {
        Page<Other>(
            elements.map(transform), next: next, hasMore: hasMore, totalPages: totalPages, totalCount: totalCount,
            unreadable: unreadable)
    }
}

extension Page: Equatable where Element: Equatable {}
