import Testing

@testable import Domain
@testable import DomainFakes
@testable import Presentation
@testable import TestSupport

@MainActor
struct ViewModelTests {
    @Test func aFailureKeepsTheLastGoodContent() async {
        let auth = FakeAuth()
        let model = UserViewModel(ValidatingUsers(users: auth, auth: auth))
        await model.showUser(withID: "1")
        await model.showUser(withID: "42")
        #expect(model.state.failure?.text == "No user has the id 42.")
        #expect(model.state.content?.value.name == "Demo User")
    }

    @Test func aWrongPasswordDoesNotReadAsAnEndedSignIn() async {
        let model = LoginViewModel(ValidatingLogin(auth: FakeAuth(), capabilities: .all))
        await model.login(name: "demo@example.com", password: Password("wrong"))
        #expect(model.state == .failed(UserMessage(.invalidCredentials), previous: nil))
    }

    @Test func aListHoldsTheStoredCopyWhenItsRefreshFails() async throws {
        let client = Client(server: FakeServer([.sample()]))
        try await client.sync()
        await client.server.setDown(true)
        let model = ItemListViewModel(client.browse, .whenUnreachable)
        await model.show(ListInput())
        #expect(model.state.failure?.error == FakeServer.outage)
        #expect(model.state.content?.isStale == true && model.state.content?.value.page.elements == [.sample()])
    }

    @Test func aDeclinedDeleteWritesNothing() async {
        let client = Client(server: FakeServer([.sample()]))
        let model = ItemFormViewModel(client.edit, .never)
        await model.delete(ItemID("1"), shown: nil) { _ in false }
        #expect(model.state == .loaded(.unchanged(.sample())))
        #expect(await client.server.applied.isEmpty)
    }
}

@MainActor
struct SearchViewModelTests {
    /// Answers each search when the test says so, cancelled or not.
    private final class SlowSearch: BrowseItemsUseCase {
        let waiting = Shared<[String: CheckedContinuation<Bool, Never>]>([:])
        let ended = Shared<[String]>([])

        func list(_ query: ItemQuery, at pager: Pager<Item>, _ policy: OfflinePolicy, preview: Preview<Page<Item>>)
            async throws(AppError) -> Snapshot<Page<Item>>
        {
            let text = query.text ?? ""
            let heedsCancellation = await withCheckedContinuation { reply in waiting.update { $0[text] = reply } }
            ended.update { $0.append(text + (Task.isCancelled ? " cancelled" : "")) }
            if heedsCancellation, Task.isCancelled { throw .cancelled }
            return Snapshot(Page([.sample(name: text)], number: 1, size: 8, totalCount: 1))
        }

        func item(withID id: ItemID, _ policy: OfflinePolicy, preview: Preview<Item>) throws(AppError) -> Snapshot<Item>
        { throw .forbidden }
    }

    private let clock = TestClock(isAutomatic: false)
    private let search = SlowSearch()

    private func type(_ text: String, into model: SearchViewModel, thenWait milliseconds: Int) async throws {
        let before = clock.sleeps.count
        model.type(text)
        try await eventually { clock.sleeps.count > before }
        clock.advance(by: .milliseconds(milliseconds))
        if milliseconds >= 300 { try await eventually { search.waiting.value[text] != nil } }
    }

    @Test func onlyAPauseOf300MillisecondsStartsASearch() async throws {
        let model = SearchViewModel(search, .never, clock: clock)
        for (text, pause) in [("t", 299), ("te", 299), ("tea", 300)] {
            try await type(text, into: model, thenWait: pause)
        }
        #expect(Array(search.waiting.value.keys) == ["tea"])
        search.waiting.value["tea"]?.resume(returning: true)
    }

    @Test(arguments: [true, false])
    func anOldSearchIsCancelledAndNeverShownAsAResultOrAnError(heedsCancellation: Bool) async throws {
        let model = SearchViewModel(search, .never, clock: clock)
        try await type("old", into: model, thenWait: 300)
        let old = model.search
        try await type("new", into: model, thenWait: 300)
        search.waiting.value["new"]?.resume(returning: true)
        await model.finish()
        search.waiting.value["old"]?.resume(returning: heedsCancellation)
        await old?.value
        #expect(search.ended.value == ["new", "old cancelled"])
        #expect(try model.result().value.page.elements.map(\.fields.name) == ["new"])
    }
}
