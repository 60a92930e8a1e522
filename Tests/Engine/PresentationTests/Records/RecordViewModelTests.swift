import StrataFakes
import StrataPresentation
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import EnginePresentation
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

@MainActor
struct RecordListViewModelTests {
    let items = FakeRecordUseCase((1...5).map { ItemRecord.sample("\($0)") })

    @Test func theStoredCopyShowsWhileItLoadsAndStaysIfThatFails() async throws {
        var items = items
        items.cached = [.sample("stored")]
        items.behaviour.hold()
        items.behaviour.failure = .timedOut
        let list = RecordListViewModel<ItemFields>(items)
        let loading = Task { await list.show() }
        try await eventually { list.state.isLoading }
        #expect(list.records == [.sample("stored")])
        items.behaviour.release()
        await loading.value
        #expect(list.state.failure?.error == .timedOut && list.state.content?.isStale == true)
    }

    @Test func loadingMoreAppendsWithNoRepeatsAndARefreshKeepsThePages() async {
        let list = RecordListViewModel<ItemFields>(items)
        await list.show(ListInput(pageSize: "2"))
        items.repository.records.insert(ItemRecord.sample("0").erased, at: 0)
        await list.loadMore()
        #expect(list.records.map(\.id) == ["1", "2", "3"] && list.canLoadMore)
        await list.refresh()
        #expect(list.records.map(\.id) == ["0", "1", "2", "3"] && list.canLoadMore)
        await list.loadMore()
        #expect(items.behaviour.calls == ["page 1", "page 2", "page 1", "page 3"], "A refresh is one request")
    }

    @Test func aListAndADetailFollowTheStore() async throws {
        let list = RecordListViewModel<ItemFields>(items)
        let detail = RecordDetailViewModel(items)
        await list.show()
        await detail.show("1")
        let following = [Task { await list.follow() }, Task { await detail.follow() }]
        defer { for task in following { task.cancel() } }
        try await eventually {
            items.repository.records = [ItemRecord.sample(name: "Renamed").erased]
            return list.records.map(\.fields.name) == ["Renamed"]
                && detail.state.content?.value.fields.name == "Renamed"
        }
    }

    @Test func aListThatFailedToLoadFollowsTheStoreToo() async throws {
        let list = RecordListViewModel<ItemFields>(items)
        items.behaviour.failure = .timedOut
        await list.show()
        items.behaviour.failure = nil
        let following = Task { await list.follow() }
        defer { following.cancel() }
        try await eventually {
            items.repository.records = [ItemRecord.sample(name: "New").erased]
            return list.records.map(\.fields.name) == ["New"]
        }
    }

    @Test func onlyAPauseOf300MillisecondsStartsASearch() async throws {
        let clock = TestClock(isAutomatic: false)
        let list = RecordListViewModel<ItemFields>(items, clock: clock)
        for (count, (text, pause)) in [("t", 299), ("te", 299), ("tea", 300)].enumerated() {
            list.search(text)
            try await eventually { clock.sleeps.count > count }
            clock.advance(by: .milliseconds(pause))
        }
        await list.finishSearch()
        #expect(items.behaviour.calls == ["page 1 tea"])
    }

    @Test func aSearchThatIsCancelledDuringItsPausePutsTheStateBack() async throws {
        let clock = TestClock(isAutomatic: false)
        let list = RecordListViewModel<ItemFields>(items, clock: clock)
        list.search("tea")
        try await eventually { clock.sleeps.count == 1 }
        let waiting = Task { await list.finishSearch() }
        waiting.cancel()
        await waiting.value
        #expect(list.state == .idle && items.behaviour.calls == [])
    }

    @Test func anOldSearchIsNeverShownAsAResultOrAFailure() async throws {
        let list = RecordListViewModel<ItemFields>(items, clock: TestClock())
        items.behaviour.hold()
        for text in ["old", "new"] {
            list.search(text)
            try await eventually { items.behaviour.calls.last == "page 1 \(text)" }
        }
        #expect(list.state.isLoading)
        items.behaviour.release()
        await list.finishSearch()
        #expect(list.state.content?.value.query.text == "new" && list.state.failure == nil)
    }
}

@MainActor
struct RecordFormViewModelTests {
    let items = FakeRecordUseCase([ItemRecord.sample()])

    @Test func errorsShowByFieldAsTheUserTypes() {
        let form = RecordFormViewModel<ItemFields>(items)
        form.draft = ["name": "Vase", "price": "free"]
        #expect(form.errors == ["price": "That is not a price. Write it as 19.90."] && !form.canSubmit)
    }

    @Test func aDoubleSubmitWritesOnce() async throws {
        let form = RecordFormViewModel<ItemFields>(items)
        form.draft = ["name": "Vase", "price": "5"]
        items.behaviour.hold()
        let first = Task { await form.submit() }
        try await eventually { form.state.isLoading }
        await form.submit()
        items.behaviour.release()
        await first.value
        #expect(items.behaviour.calls == ["save"])
        await form.submit()
        #expect(items.repository.records.count == 2, "A submit after it has ended edits what it added")
    }

    @Test func anEditIsBasedOnWhatWasShownAndThenOnWhatTheConflictShowed() async {
        let form = RecordFormViewModel<ItemFields>(items)
        form.start(editing: .sample())
        items.repository.records = [ItemRecord.sample().changed { $0.name = "Theirs" }.erased]
        form.draft = ["name": "Mine"]
        await form.submit()
        #expect(form.state.failure?.details.map(\.text) == ["base “Lamp”, mine “Mine”, theirs “Theirs”"])
        await form.submit()
        #expect(items.repository.records.map(\.title) == ["Mine"])
    }

    @Test func anAddThatMayHaveBeenSavedIsNotSubmittedAgain() async {
        let form = RecordFormViewModel<ItemFields>(items)
        form.draft = ["name": "Vase", "price": "5"]
        items.behaviour.failure = .outcomeUnknown(cause: .timedOut, entry: 1)
        for _ in 1...2 { await form.submit() }
        #expect(items.behaviour.calls == ["save"] && !form.canSubmit)
    }

    @Test func aWriteThatEndsAfterTheFormHasMovedOnDoesNotTakeItBack() async throws {
        let form = RecordFormViewModel<ItemFields>(items)
        form.start(editing: .sample())
        form.draft = ["name": "Urn"]
        items.behaviour.hold()
        let saving = Task { await form.submit() }
        try await eventually { form.isSubmitting }
        form.start()
        form.draft = ["name": "Vase", "price": "5"]
        items.behaviour.release()
        await saving.value
        await form.submit()
        #expect(items.repository.records.map(\.title) == ["Urn", "Vase"] && form.draft == [:])
    }

    @Test func aRowOfATableIsNoSightOfItsLongText() async {
        let shown = ShownRecords()
        shown.note(ItemRecord.sample().erased)
        items.repository.records = [ItemRecord.sample().changed { $0.description = "Theirs" }.erased]
        shown.noteRow(items.repository.records[0])
        let form = RecordFormViewModel<ItemFields>(items, shown: shown)
        form.start(id: "1")
        form.draft = ["description": "Mine"]
        await form.submit()
        #expect(form.state.failure?.code.name == "conflict")
    }

    @Test func aDeclinedDeleteWritesNothing() async {
        let form = RecordFormViewModel<ItemFields>(items)
        form.start(id: "1")
        await form.delete { _ in false }
        #expect(form.state == .loaded(WriteResult(.sample(), .unchanged)) && items.repository.records.count == 1)
    }
}
