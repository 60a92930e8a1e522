import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain

/// The feed is not the whole truth.
struct FeedTests {
    let device = FakeDevice(server: FakeServer([.sample("a", at: 1), .sample("b", at: 2)]))
    var server: FakeServer { device.server }

    private func edit(_ index: Int, cents: Int, at moment: Int) async {
        var item = await server.items[index].changed { $0.price = Price(cents: cents) ?? .zero }
        item.updatedAt = Timestamp(microseconds: moment)
        await server.put(item)
    }

    @Test func aFeedThatLacksRecordsIsReplacedByAWalk() async throws {
        await server.trimFeed()
        try await device.sync()
        #expect(await device.items == server.items)

        // As on a server whose table of changes has no triggers.
        await edit(0, cents: 5, at: 3)
        await server.trimFeed()
        try await device.sync()
        #expect(await device.items == server.items)
        #expect(device.savedCopies == [])
    }

    @Test func aRestoreShowsInTheNewestRecordOfWhichTheFeedHasNoNews() async throws {
        await server.makeBackup()
        await edit(0, cents: 5, at: 3)
        await edit(1, cents: 6, at: 4)
        try await device.sync()
        await server.restoreBackup()
        await edit(1, cents: 7, at: 5)
        await edit(1, cents: 8, at: 6)
        try await device.sync()
        #expect(device.items.map(\.fields.price.cents) == [1_000, 8])
    }
}
