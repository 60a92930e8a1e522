import EngineTesting
import Foundation
import Testing
import TrackerDomain

@MainActor
struct LabelCommandTests {
    @Test func whatIsAddedIsListed() async {
        let commands = FakeShell.commands(on: FakeRecordUseCase<LabelFields>())
        let add = "labels add name=Sample"
        let result = await FakeShell.run(add, "labels list", with: [commands])
        #expect(result.status == 0 && result.screen.hasSuffix("1 of 1"))
    }
}
