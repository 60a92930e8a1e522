import EngineDomain
import EngineFakes
import EnginePresentation
import StrataDomain
import StrataPresentation
import StrataShopDomain
import Testing

@MainActor
struct DraftTests {
    private let orders = FakeRecordUseCase<OrderFields>()

    @Test func aTextThatDoesNotParseIsKeptWithItsError() {
        let form = RecordFormViewModel(orders)
        form.draft.quantity = 3
        #expect(form.draft[text: \.quantity] == "3" && form.error(for: \.quantity) == nil)
        form.draft[text: \.quantity] = "3x"
        #expect(form.draft[text: \.quantity] == "3x" && form.error(for: \.quantity) != nil && !form.canSubmit)
    }

    @Test func whatIsBoundIsSavedAndTheFakeAnswersATypedQuery() async {
        for (customer, quantity) in [("b", 2), ("a", 2), ("c", 1)] {
            let form = RecordFormViewModel(orders)
            form.draft.customer = customer
            form.draft.quantity = quantity
            form.draft.item = Reference("7")
            await form.submit()
        }
        let list = RecordListViewModel(orders)
        await list.show(Query(\.item == "7", \.quantity >= 2).sorted(by: \.customer))
        #expect(list.records.map(\.fields.customer) == ["a", "b"])
    }
}
