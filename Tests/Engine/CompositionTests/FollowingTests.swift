import EnginePresentation
import StrataDemoServer
import Testing

@testable import EngineDomain
@testable import StrataComposition
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataPresentation
@testable import StrataShopDomain
@testable import StrataTestSupport

/// A screen shows every committed change, on the real store.
@MainActor
struct FollowingTests {
    private let folder = TemporaryFolder()

    /// Signs in and syncs, and then stops the server.
    private func useCasesWithTheServerDown(_ mode: OfflineMode) async throws -> UseCases {
        let server = try DemoServer(folder: folder.path + "/server", mode: .standalone(allowsFaults: false))
        let profile = try ServerProfile.unnamed(server.url)
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": folder.path + "/home"])
        strata.retry = Retry(clock: TestClock())
        let password = Password("password")
        _ = try await strata.useCases(for: profile).account.register(
            email: "me@x.test", name: "Me", password: password, repeated: password)
        _ = try await strata.useCases(for: profile).sync.sync()
        onOwnThread(server.stop)
        try await eventually { await (try? strata.useCases(for: profile).sync.ping()) == nil }
        return try strata.useCases(for: profile, mode: mode)
    }

    @Test(arguments: [OfflineMode.always, .whenUnreachable])
    func aListShowsEachAddWhileTheServerIsDown(mode: OfflineMode) async throws {
        let useCases = try await useCasesWithTheServerDown(mode)
        let (records, items) = (RecordListViewModel(useCases.itemRecords), ItemListViewModel(useCases.items))
        await records.show()
        await items.show()
        let following = [Task { await records.follow() }, Task { await items.follow() }]
        defer { for task in following { task.cancel() } }

        for count in 1...5 {
            _ = try await useCases.itemRecords.add { ($0.name, $0.price) = ("Item \(count)", .zero) }
            try await eventually { records.records.count == count && !records.state.isLoading }
        }
        try await eventually { items.items.count == 5 }
        #expect((records.state.failure != nil) == (mode == .whenUnreachable))
    }

    @Test func aListShowsTheNewTitleOfARecordThatItRefersTo() async throws {
        let useCases = try await useCasesWithTheServerDown(.always)
        let cap = try #require(try await useCases.itemRecords.add(["name": "Cap", "price": "1"]).record)
        _ = try await useCases.orders.add(["customer": "Ann", "item": "Cap"])
        let orders = RecordListViewModel(useCases.orders)
        await orders.show()
        let following = Task { await orders.follow() }
        defer { following.cancel() }

        _ = try await useCases.itemRecords.edit(cap) { $0.name = "Hat" }
        try await eventually { orders.records.first?.referenceTitles["item"] == "Hat" }
    }
}
