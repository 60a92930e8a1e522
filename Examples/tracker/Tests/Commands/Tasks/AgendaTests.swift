import EngineTesting
import Testing
import TrackerCommands
import TrackerDomain

@MainActor
@Test func theAgendaHasOpenTasksInOrderOfTime() async {
    let tasks = FakeRecordUseCase<TaskFields>()
    let standard = FakeShell.commands(on: tasks)
    let result = await FakeShell.run(
        "tasks add title=Late project=7 due=2027-01-05T20:00Z", "tasks add title=Early project=7 due=2027-01-05T05:00Z",
        "tasks add title=Done project=7 due=2027-01-01T05:00Z", "tasks add title=Someday project=7",
        "tasks complete new3", "agenda --json", with: [standard, TaskCommands(standard) { _ in tasks }])
    #expect(result.screen.split(separator: "\n").last == #"{"titles":["Early","Late"]}"#)
}
