import EnginePresentation
import StrataComposition
import StrataInfrastructure

/// Times what a screen would do, as whoever is signed in to a home's current server.
@MainActor
struct ViewModels {
    let title: String
    let id: String

    func measure(_ collection: String, in home: String) async throws {
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": home])
        let useCases = try strata.useCases(for: try strata.servers.server(nil))
        if collection == "items" { try await measure(useCases.itemRecords) } else { try await measure(useCases.orders) }
        await strata.close()
    }

    private func measure<Fields: RecordFields>(_ useCase: any RecordUseCase<Fields>) async throws {
        let list = RecordListViewModel(useCase)
        let detail = RecordDetailViewModel(useCase)
        let form = RecordFormViewModel(useCase)
        try await time("show", list) { _ in await list.show() }
        try await time("loadMore", list) { _ in await list.loadMore() }
        try await time("refresh", list) { _ in await list.refresh() }
        try await time("search", list) { _ in await list.show(ListInput(text: "유자차")) }
        try await time("detail", detail) { _ in await detail.show(id) }
        form.start(id: id)
        try await time("submit", form) { turn in
            form.draft = [title: "Edited \(turn)"]
            await form.submit()
        }
    }

    /// Prints the median of three.
    private func time<Content>(_ name: String, _ model: ViewModel<Content>, _ action: (Int) async -> Void) async throws
    {
        var times: [Duration] = []
        for turn in 1...3 {
            let start = ContinuousClock.now
            await action(turn)
            times.append(.now - start)
            if let failure = model.state.failure { throw failure }
        }
        print(name, times.sorted()[1] / .milliseconds(1), separator: "\t")
    }
}
