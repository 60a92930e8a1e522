import StrataFakes
import StrataPresentation
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import EnginePresentation
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

/// On a real screen, the user goes on while a request is under way.
@MainActor
struct OverlappingWorkTests {
    let items = FakeRecordUseCase((1...5).map { ItemRecord.sample("\($0)") })

    /// Runs `meanwhile` when `work` has made its request, and then lets that end.
    private func during(_ work: @escaping @MainActor () async -> Void, _ meanwhile: () async throws -> Void)
        async throws
    {
        let before = items.behaviour.calls.count
        items.behaviour.hold()
        let task = Task { await work() }
        try await eventually { items.behaviour.calls.count > before }
        try await meanwhile()
        items.behaviour.release()
        await task.value
    }

    @Test func aRefreshDuringLoadMoreKeepsThatPage() async throws {
        let list = RecordListViewModel<ItemFields>(items)
        await list.show(ListInput(pageSize: "2"))
        var refresh: Task<Void, Never>?
        try await during(list.loadMore) {
            refresh = Task { await list.refresh() }
            try await eventually { items.behaviour.calls.count == 3 }
        }
        await refresh?.value
        #expect(list.records.map(\.id) == ["1", "2", "3", "4"])
    }

    @Test func whatIsTypedDuringASaveStays() async throws {
        let form = RecordFormViewModel<ItemFields>(items)
        form.start(editing: .sample())
        form.draft = ["name": "Urn", "price": "2"]
        try await during(form.submit) { form.draft["price"] = "25" }
        #expect(form.draft == ["price": "25"])
    }

    @Test func aFailureIsKeptThoughTheFormHasMovedOn() async throws {
        let form = RecordFormViewModel<ItemFields>(items)
        form.draft = ["name": "Urn", "price": "2"]
        items.behaviour.failure = .forbidden
        try await during(form.submit) { form.start(id: "2") }
        #expect(form.state.failure?.error == .forbidden)
        #expect(form.earlierDraft == ["name": "Urn", "price": "2"])
    }
}
