import EngineTesting
import Foundation
import Testing
import TrackerDomain

@MainActor
struct ProjectCommandTests {
    @Test func whatIsAddedIsListed() async {
        let commands = FakeShell.commands(on: FakeRecordUseCase<ProjectFields>())
        let add = "projects add name=Sample phone=+442079460000"
        let result = await FakeShell.run(add, "projects list", with: [commands])
        #expect(result.status == 0 && result.screen.hasSuffix("1 of 1"))
    }
}
