import StrataFakes
import Testing

@testable import StrataDomain
@testable import StrataPresentation
@testable import StrataTestSupport

@MainActor
struct ItemViewModelTests {
    let items = FakeItems([.sample("1", name: "Lamp"), .sample("2", name: "Vase"), .sample("3", name: "Desk")])

    @Test func aListGrowsAndARefreshKeepsItsLength() async {
        let list = ItemListViewModel(items.useCase)
        await list.show(ItemQuery(pageSize: 1))
        await list.loadMore()
        items.items[0].fields.name = "Light"
        await list.refresh()
        #expect(list.items.map(\.fields.name) == ["Light", "Vase"])
        #expect(list.canLoadMore)
    }

    @Test func anItemThatComesAgainOnTheNextPageIsListedOnce() async {
        let list = ItemListViewModel(items.useCase)
        await list.show(ItemQuery(pageSize: 2))
        items.items.insert(.sample("0"), at: 0)
        await list.loadMore()
        #expect(list.items.map(\.id) == ["1", "2", "3"])
    }

    @Test func onlyTheTextAtWhichTypingPausesIsSearchedFor() async throws {
        let list = ItemListViewModel(items.useCase, clock: TestClock())
        for text in ["v", "va"] { list.search(text) }
        try await eventually { !list.state.isLoading }
        #expect(items.behaviour.calls == ["page 1 of va"])
        #expect(list.items.map(\.id) == ["2"])
    }

    @Test func aDetailFollowsItsItem() async throws {
        let detail = ItemDetailViewModel(items.useCase)
        await detail.show("1")
        let following = Task { await detail.follow() }
        defer { following.cancel() }
        try await eventually {
            items.items[0].fields.name = "Light"
            return detail.state.content?.value.fields.name == "Light"
        }
    }

    @Test func aSecondSubmitDoesNotAddAgain() async {
        let form = ItemFormViewModel(items.useCase)
        form.draft.name = "Jug"
        #expect(form.errors == ["price": "A value is required."])
        form.draft.price = "1"
        for _ in 1...2 { await form.submit() }
        #expect(items.items.count == 4)
    }

    @Test func anAddThatMayHaveBeenSavedLocksTheForm() async {
        let form = ItemFormViewModel(items.useCase)
        form.draft = ItemDraft(name: "Jug", price: "1")
        items.behaviour.failure = .outcomeUnknown(cause: .timedOut)
        for _ in 1...2 { await form.submit() }
        #expect(items.behaviour.calls == ["add " + form.key])
    }

    @Test func onceAConflictHasBeenShownTheEditCanBeMadeAgain() async {
        let form = ItemFormViewModel(items.useCase)
        form.start(editing: items.items[0])
        items.items[0] = .sample("1", name: "Theirs", version: 2)
        form.draft.name = "Mine"
        await form.submit()
        #expect(form.state.failure?.details.map(\.text) == ["base “Lamp”, mine “Mine”, theirs “Theirs”"])
        await form.submit()
        #expect(items.items[0].fields.name == "Mine")
    }

    @Test func aChangeThatAConflictDidNotShowIsNotTakenAsSeen() async {
        let form = ItemFormViewModel(ConflictInName(items: items).useCase)
        form.start(editing: .sample())
        items.items[0] = .sample("1", name: "Theirs", cents: 5, version: 3)
        form.draft.name = "Mine"
        await form.submit()
        #expect(form.base == .sample())
    }

    /// Its conflict names only the name, as if the price had changed a moment later.
    private struct ConflictInName: ItemRepository {
        let items: FakeItems
        var useCase: any ItemUseCase { DefaultItemUseCase(items: self) }

        func update(_ base: Item, to fields: ItemFields) throws(AppError) -> Item {
            throw base.conflict(between: fields, and: .sample(name: "Theirs"))
        }
        func item(withID id: Item.ID) async throws(AppError) -> Snapshot<Item> { try await items.item(withID: id) }
        func page(_ number: Int, of query: ItemQuery) throws(AppError) -> Snapshot<ItemPage> { throw .forbidden }
        func add(_ fields: ItemFields, key: String) throws(AppError) -> Item { throw .forbidden }
        func delete(_ base: Item) throws(AppError) { throw .forbidden }
        func changes() -> AsyncStream<Void> { items.changes() }
    }

    @Test func aWriteThatFailsAfterTheFormHasMovedOnKeepsItsDraft() async throws {
        let form = ItemFormViewModel(items.useCase)
        form.draft = ItemDraft(name: "Jug", price: "1")
        items.behaviour.hold()
        let adding = Task { await form.submit() }
        try await eventually { items.behaviour.calls.count == 1 }
        form.start(editing: items.items[1])
        items.behaviour.failure = .forbidden
        items.behaviour.release()
        await adding.value
        #expect(form.earlierDraft == ItemDraft(name: "Jug", price: "1"))
        #expect(form.base == items.items[1])
    }
}
