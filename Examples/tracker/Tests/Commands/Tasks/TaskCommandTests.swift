import EngineTesting
import Foundation
import Testing
import TrackerDomain

@MainActor
struct TaskCommandTests {
    @Test func whatIsAddedIsListed() async {
        let commands = FakeShell.commands(on: FakeRecordUseCase<TaskFields>())
        let add = "tasks add title=Sample project=7 labels=7 due=2026-03-01T09:30:00Z hours=-3 done=yes"
        let result = await FakeShell.run(add, "tasks list", with: [commands])
        #expect(result.status == 0 && result.screen.hasSuffix("1 of 1"))
    }
}
