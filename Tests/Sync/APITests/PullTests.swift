import StrataSync
import Testing

@testable import StrataTestSupport

struct PullTests {
    private let folder = TemporaryFolder()
    private let server = InMemoryRemote((1...50).map { Milestone(title: "\($0)") }, pageSize: 20)

    @Test(arguments: [
        (0, ["list -", "list 20", "list 40"]), (2, ["list -", "list 20", "list 40", "fetch 1", "fetch 2"]),
        (21, ["list -", "list 20", "list -", "list 20"]),
    ])
    func missingRowsAreConfirmedByFetchOrByASecondListing(removed: Int, calls: [String]) async throws {
        let remote = ScriptedRemote(server: server)
        let store = try folder.store(remote)
        try await store.sync()
        _ = remote.takeCalls()
        for id in 0..<removed { await server.remove("\(id + 1)") }
        #expect(try await store.sync().received == removed)
        #expect(remote.takeCalls() == calls)
        #expect(try await store.count(Query<Milestone>()) == 50 - removed)
    }

    @Test(arguments: [(1, 50), (2, 20)])
    func aRowLeavesOnlyIfTwoListingsMissIt(shortListings: Int, rowsLeft: Int) async throws {
        try await folder.store(server).sync()
        let listings = Shared(0)
        var remote = ScriptedRemote(server: server)
        remote.beforeList = { [server] cursor in
            guard cursor == nil, listings.update({ exchange(&$0, with: $0 + 1) }) < shortListings else { return nil }
            return RemotePage(try await server.list(cursor: nil).records, next: nil)
        }
        let store = try folder.store(remote)
        try await store.sync()
        #expect(try await store.count(Query<Milestone>()) == rowsLeft)
    }

    @Test(arguments: [(false, ["list 40"]), (true, ["list 40", "list -", "list 20", "list 40"])])
    func anInterruptedListingResumesAfterARestartUnlessItsCursorIsRefused(isRefused: Bool, calls: [String]) async throws
    {
        var remote = ScriptedRemote(server: server)
        remote.beforeList = { if $0 == "40" { throw RemoteError.notSent } else { nil } }
        await #expect(throws: RemoteError.notSent) { try await folder.store(remote).sync() }
        _ = remote.takeCalls()
        remote.beforeList = { [calls = remote.calls] _ in
            if isRefused, calls.value.count == 1 { throw RemoteError(status: 400) } else { nil }
        }
        let store = try folder.store(remote)
        try await store.sync()
        #expect(remote.takeCalls() == calls)
        #expect(try await store.count(Query<Milestone>()) == 50)
    }

    @Test(arguments: [
        (1, "again", "A remote has repeated a cursor, or its pages never end."),
        (2, nil, "A remote has given the id 1 to two records."),
    ])
    func aRepeatedCursorOrIDIsAnErrorAndRemovesNothing(copies: Int, next: String?, message: String) async throws {
        try await folder.store(server).sync()
        var remote = ScriptedRemote(server: server)
        remote.beforeList = { _ in
            RemotePage(Array(repeating: RemoteRecord(id: "1", value: Milestone()), count: copies), next: next)
        }
        let store = try folder.store(remote)
        await #expect(throws: SyncStoreError.badReply(message)) { try await store.sync() }
        #expect(try await store.count(Query<Milestone>()) == 50)
    }

    /// Its feed has every record at first, and then whatever the test puts in `news`.
    private struct Feed: FeedRemote {
        let plain: ScriptedRemote<Milestone>
        let reportsDeletes: Bool
        let news = Shared<Result<RemoteChanges<Milestone>, RemoteError>>(
            .success(RemoteChanges([], cursor: "1", hasMore: false)))

        func changes(after cursor: String?) async throws -> RemoteChanges<Milestone> {
            cursor == nil
                ? RemoteChanges(await plain.server.records, cursor: "1", hasMore: false) : try news.value.get()
        }
        func list(cursor: String?) async throws -> RemotePage<Milestone> { try await plain.list(cursor: cursor) }
        func fetch(id: String) async throws -> RemoteRecord<Milestone>? { try await plain.fetch(id: id) }
        func create(_ value: Milestone, key: String) async throws -> RemoteRecord<Milestone> {
            try await plain.create(value, key: key)
        }
        func update(_ old: RemoteRecord<Milestone>, to value: Milestone, key: String) async throws -> RemoteRecord<
            Milestone
        > { try await plain.update(old, to: value, key: key) }
        func delete(_ old: RemoteRecord<Milestone>, key: String) async throws { try await plain.delete(old, key: key) }
    }

    @Test(arguments: [true, false])
    func aFeedNeedsNoOtherRequestAndAListingFindsTheDeletesThatItLacks(reportsDeletes: Bool) async throws {
        let feed = Feed(plain: ScriptedRemote(server: server), reportsDeletes: reportsDeletes)
        let store = try folder.store(feed)
        try await store.sync()
        let changed = try #require(await server.change("2") { $0.title = "new" })
        await server.remove("1")
        feed.news.update {
            $0 = .success(RemoteChanges([changed], deleted: reportsDeletes ? ["1"] : [], cursor: "2", hasMore: false))
        }
        try await store.sync()
        #expect(feed.plain.takeCalls() == [])
        #expect(try await store.titles().contains("new"))
        try await store.sync(findingDeletes: true)
        #expect(feed.plain.takeCalls().isEmpty == reportsDeletes)
        #expect(try await store.count(Query<Milestone>()) == 49)
    }

    @Test func aRefusedFeedCursorStartsTheFeedAgainAndFindsTheDeletes() async throws {
        let feed = Feed(plain: ScriptedRemote(server: server), reportsDeletes: true)
        let store = try folder.store(feed)
        try await store.sync()
        await server.remove("1")
        feed.news.update { $0 = .failure(RemoteError(status: 410)) }
        try await store.sync()
        #expect(try await store.count(Query<Milestone>()) == 49)
    }
}
