import EngineFakes
import EnginePresentation
import Testing
import TrackerDomain

@MainActor
struct TaskFormTests {
    let useCase = FakeRecordUseCase<TaskFields>()

    @Test func whatTheFormAddsShowsInTheList() async {
        let form = RecordFormViewModel(useCase)
        form.draft = [
            "title": "Sample", "project": "7", "labels": "7", "due": "2026-03-01T09:30:00Z", "hours": "-3",
            "done": "yes",
        ]
        #expect(form.canSubmit)
        await form.submit()
        let list = RecordListViewModel(useCase)
        await list.show()
        #expect(list.records.count == 1)
    }
}
