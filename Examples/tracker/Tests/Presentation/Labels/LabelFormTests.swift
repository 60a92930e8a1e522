import EngineFakes
import EnginePresentation
import Testing
import TrackerDomain

@MainActor
struct LabelFormTests {
    let useCase = FakeRecordUseCase<LabelFields>()

    @Test func whatTheFormAddsShowsInTheList() async {
        let form = RecordFormViewModel(useCase)
        form.draft = ["name": "Sample"]
        #expect(form.canSubmit)
        await form.submit()
        let list = RecordListViewModel(useCase)
        await list.show()
        #expect(list.records.count == 1)
    }
}
