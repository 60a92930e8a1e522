/// How many pages may be fetched before `body` has handled them. With fewer, fetching and storing would often wait for
/// each other.
private let mostPagesAhead = 3

/// Calls `body` with every page from `start` on, in order. Another task fetches the following pages meanwhile.
/// - Throws: `pagingStuck` if a position repeats, or if many pages in a row are empty. `body` does not get that page.
package func forEachPage<Element>(
    from start: PagePosition, fetch: @Sendable (PagePosition) async throws -> Page<Element>,
    body: (Page<Element>) async throws -> Void
) async throws {
    // Most lists have only one page, and need no second task.
    let first = try await fetch(start)
    guard first.hasMore else { return try await body(first) }

    let (pages, output) = AsyncThrowingStream.makeStream(of: Page<Element>.self)
    // Each permit allows one more fetch.
    let (permits, permitGranter) = AsyncStream.makeStream(of: Void.self)
    for _ in 1..<mostPagesAhead { permitGranter.yield() }
    async let _: Void = {
        var (page, visited, emptyPages) = (first, Set([start]), 0)
        var nextPermits = permits.makeAsyncIterator()
        do {
            while page.hasMore {
                emptyPages = page.elements.isEmpty && page.unreadable.isEmpty ? emptyPages + 1 : 0
                guard visited.insert(page.next).inserted, emptyPages < 100 else { throw SyncError.pagingStuck }
                output.yield(page)
                guard await nextPermits.next() != nil else { throw SyncError.cancelled }
                page = try await fetch(page.next)
            }
            output.yield(page)
        } catch { output.finish(throwing: error) }
    }()
    for try await page in pages {
        try await body(page)
        guard page.hasMore else { return }
        permitGranter.yield()
    }
    // The stream ends before the last page only if this task was cancelled.
    throw SyncError.cancelled
}
