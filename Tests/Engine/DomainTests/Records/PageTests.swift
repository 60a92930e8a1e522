import Foundation
import Testing

@testable import Domain
@testable import EngineDomain
@testable import Fakes
@testable import TestSupport

struct PageTests {
    @Test func aCursorThatGetsNowhereFailsTheWalk() async {
        await #expect(throws: AppError.decoding(.pagingStuck)) {
            try await forEachPage(
                from: .cursor(nil), fetch: { _ in Page([1], next: .cursor("x"), hasMore: true) }, body: { _ in })
        }
    }

}
