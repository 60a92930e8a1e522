import EngineFakes
import EnginePresentation
import Testing
import TrackerDomain

@MainActor
struct ProjectFormTests {
    let useCase = FakeRecordUseCase<ProjectFields>()

    @Test func whatTheFormAddsShowsInTheList() async {
        let form = RecordFormViewModel(useCase)
        form.draft = ["name": "Sample", "phone": "+442079460000"]
        #expect(form.canSubmit)
        await form.submit()
        let list = RecordListViewModel(useCase)
        await list.show()
        #expect(list.records.count == 1)
    }
}
