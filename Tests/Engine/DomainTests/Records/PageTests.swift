import Foundation
import Testing

@testable import EngineDomain
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataTestSupport

struct PageTests {
    @Test func aCursorThatGetsNowhereFailsTheWalk() async {
        await #expect(throws: AppError.decoding(.pagingStuck)) {
            try await forEachPage(
                from: .cursor(nil), fetch: { _ in Page([1], next: .cursor("x"), hasMore: true) }, body: { _ in })
        }
    }

}
