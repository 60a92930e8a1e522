import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// The shortcuts of long jobs change nothing about their results.
struct LongRunTests {
    @Test(
        arguments: [
            FakeServer.Mishap.loseReply, .loseRequest, .refuse(FakeServer.outage), .interrupt(afterSaving: true),
            .interrupt(afterSaving: false),
        ], 0..<5)
    func batchesThatOverlapSaveEachWriteOnce(mishap: FakeServer.Mishap, place: Int) async throws {
        let device = FakeDevice.shop(FakeServer(largestBatch: 3))
        for number in 1...12 {
            let id = try #require(try await device.offline.add(["name": "N\(number)", "price": "1"]).record).id
            if number % 4 == 0 { _ = try await device.offline.edit(id, shown: nil, ["price+": "1"]) }
        }
        let plan = (0..<7).map { $0 == place + 2 ? mishap : .none }
        await device.server.plan(plan[0], plan[1], plan[2], plan[3], plan[4], plan[5], plan[6])
        _ = try? await interruptibly { try await device.sync() }
        try await device.sync()
        #expect(device.store.entries == [])
        #expect(await device.server.applied.count == 15)
        #expect(await device.server.prices.sorted() == (1...12).map { "N\($0) \($0 % 4 == 0 ? 2 : 1).00" }.sorted())
    }

    @Test func aServerThatIgnoresTheOrderIsListedFromTheCopy() async throws {
        let device = FakeDevice(server: FakeServer((1...50).map { .sample("i\($0)", at: $0) }, capabilities: []))
        let items = device.engine().remotes[0]
        #expect(try await items.plainPage(1, of: RecordQuery()) == nil)
        #expect(await device.server.requests == 2)
    }

    @Test func theRestOfABatchWhoseTokenExpiredIsSentAgain() async throws {
        let device = FakeDevice(server: FakeServer(largestBatch: 1_000))
        for number in 1...50 { _ = try await device.offline.add(["name": "N\(number)", "price": "1"]) }
        await device.server.plan(.expireToken(afterWrites: 20))

        #expect(try await device.sync().problem == nil)
        #expect(await device.server.items.count == 50)
    }
}
