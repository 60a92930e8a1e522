import Testing

@testable import StrataSyncCore
@testable import StrataTestSupport

struct ReadAheadTests {
    @Sendable private static func page(at position: PagePosition) -> Page<Int> {
        let number = position.number ?? 0
        return Page([number], number: number, size: 1, totalCount: 50)
    }

    @Test func pagesArriveInOrderAndFewAreFetchedEarly() async throws {
        let fetched = Shared(0)
        var seen: [Int] = []
        try await forEachPage(from: .number(1)) {
            fetched.update { $0 += 1 }
            return Self.page(at: $0)
        } body: { page in
            let count = fetched.update { $0 }
            #expect(count <= seen.count + 3)
            seen += page.elements
        }
        #expect(seen == Array(1...50))
    }

    @Test func thePagesBeforeAFailureAreHandled() async {
        var seen: [Int] = []
        await #expect(throws: SyncError.forbidden) {
            try await forEachPage(from: .number(1)) {
                guard $0 != .number(4) else { throw SyncError.forbidden }
                return Self.page(at: $0)
            } body: {
                seen += $0.elements
            }
        }
        #expect(seen == [1, 2, 3])
    }

    @Test(.timeLimit(.minutes(1))) func aFailureOfTheBodyEndsTheFetching() async {
        await #expect(throws: SyncError.stale) {
            try await forEachPage(from: .number(1), fetch: Self.page) { _ in throw SyncError.stale }
        }
    }

    @Test func aCancelledReadNeverLooksComplete() async {
        let task = Task {
            try await forEachPage(from: .number(1), fetch: Self.page) { _ in
                withUnsafeCurrentTask { $0?.cancel() }
            }
        }
        await #expect(throws: SyncError.cancelled) { try await task.value }
    }
}
