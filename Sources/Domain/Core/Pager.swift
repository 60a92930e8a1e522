/// Where a page starts.
public enum PagePosition: Hashable, Sendable {
    case number(Int)
    case cursor(String?)

    public var number: Int? { if case .number(let number) = self { number } else { nil } }
    public var cursor: String? { if case .cursor(let cursor) = self { cursor } else { nil } }
}

/// A row of a list that the server sent in a form that cannot be used.
public struct UnreadableRow: Equatable, Sendable {
    /// Nil when not even the id can be read.
    public let id: String?
    public let field: String

    public init(id: String?, field: String) {
        self.id = id
        self.field = field
    }
}

/// One part of a list.
public struct Page<Element: Sendable>: Sendable {
    public var elements: [Element]
    /// Where the following page starts. A feed has one even at its end, for the changes still to come.
    public var next: PagePosition
    public var hasMore: Bool
    public var totalPages: Int?
    public var totalCount: Int?
    public var unreadable: [UnreadableRow]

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

    /// A numbered page of a list with `totalCount` elements.
    public init(_ elements: [Element], number: Int, size: Int, totalCount: Int) {
        let pages = totalCount == 0 ? 1 : (totalCount - 1) / size + 1
        self.init(
            elements, next: .number(number + 1), hasMore: number < pages, totalPages: pages, totalCount: totalCount)
    }
}

/// The way through a list, by page number or by cursor. It is a value: a move gives a new pager, so a failed
/// request loses no place.
public struct Pager<Element: Identifiable & Sendable>: Sendable where Element.ID: Sendable {
    public private(set) var position: PagePosition
    private var earlier: [(position: PagePosition, shown: Set<Element.ID>)] = []

    public init(startingAt position: PagePosition) { self.position = position }

    public func next(after page: Page<Element>) -> Pager? {
        guard page.hasMore else { return nil }
        var pager = self
        pager.earlier.append((position, Set(page.elements.map(\.id))))
        pager.position = page.next
        return pager
    }

    public var previous: Pager? {
        var pager = self
        if let last = pager.earlier.popLast() {
            pager.position = last.position
        } else if let number = position.number, number > 1 {
            pager.position = .number(number - 1)
        } else {
            return nil
        }
        return pager
    }

    /// Numbered pages shift under a concurrent write, which would show a row twice. Cursors do not.
    public func withoutRepeats(_ page: Page<Element>) -> Page<Element> {
        guard position.number != nil else { return page }
        var page = page
        page.elements.removeAll { element in earlier.contains { $0.shown.contains(element.id) } }
        return page
    }
}

/// Hands `body` every page from `start` on, fetching each while the one before it is handled.
///
/// A position that gets nowhere fails the walk before `body` sees that page.
func forEachPage<Element>(
    from start: PagePosition, fetch: @Sendable (PagePosition) async throws(AppError) -> Page<Element>,
    body: (Page<Element>) async throws(AppError) -> Void
) async throws(AppError) {
    var visited: Set = [start]
    var emptyPages = 0
    var page = try await fetch(start)
    while true {
        guard page.hasMore else { return try await body(page) }
        emptyPages = page.elements.isEmpty && page.unreadable.isEmpty ? emptyPages + 1 : 0
        guard visited.insert(page.next).inserted, emptyPages < 100 else { throw .decoding(.pagingStuck) }
        let position = page.next
        async let following = capture { () async throws(AppError) in try await fetch(position) }
        try await body(page)
        page = try await following.get()
    }
}
