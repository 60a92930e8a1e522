import StrataSyncCore
import Testing

struct PageTests {
    @Test func aCursorThatGetsNowhereIsAnError() async {
        await #expect(throws: SyncError.pagingStuck) {
            try await forEachPage(
                from: .cursor(nil), fetch: { _ in Page([1], next: .cursor("x"), hasMore: true) }, body: { _ in })
        }
    }
}
