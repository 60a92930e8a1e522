import Testing

@testable import Domain
@testable import DomainFakes
@testable import TestSupport

struct RefreshTests {
    let many = (1...2_500).map { Item.sample(String($0), at: $0) }

    @Test func aReadShowsTheStoredCopyFirstAndNeverSendsTheOutbox() async throws {
        let client = Client(server: FakeServer([.sample()]))
        try await client.sync()
        _ = try await client.edit.add([.name: "Vase", .price: "1"], .always)
        await client.server.put(.upsert(Item.sample().changed { $0.name = "Fresh" }))

        let previews = Shared<[String]>([])
        let fresh = try await client.browse.list(ItemQuery(), at: Pager(startingAt: .number(1)), .whenUnreachable) {
            stored in
            previews.update { $0 = stored.value.elements.map(\.fields.name) }
        }
        #expect(previews.value == ["Lamp", "Vase"])
        #expect(fresh.value.elements.map(\.fields.name) == ["Fresh", "Vase"])
        #expect(await client.server.applied.isEmpty)
    }

    @Test func anInterruptedSyncSaysSoAndResumes() async throws {
        let client = Client(server: FakeServer(many))
        await client.server.plan(.none, .refuse(.timedOut), .refuse(.timedOut))
        #expect(try await client.sync().problem == .timedOut)
        #expect(!client.store.copyState().isComplete)
        #expect(try await client.sync().received == 1_500)
        #expect(client.store.copyState().isComplete)
    }

    @Test func aCursorThatTheServerDoesNotKnowStartsTheCopyAfresh() async throws {
        let client = Client(server: FakeServer([.sample("new")]))
        try client.store.apply([.upsert(.sample("old"))])
        try client.store.setCopyState(CopyState(cursor: "foreign", isComplete: true))
        try await client.sync()
        #expect(client.store.visible == [.sample("new")])
    }

    @Test func withoutAFeedAnItemGoesOnlyWhenTheServerSaysThatItIsGone() async throws {
        let client = Client(server: FakeServer([.sample("1"), .sample("2")]), capabilities: Capabilities([]))
        try await client.sync()
        await client.server.put(.delete(ItemID("2")))
        await client.server.plan(.none, .gateway(.notFound(.route)))
        try await client.sync()
        #expect(client.store.visible.count == 2)
        await client.server.plan()
        try await client.sync()
        #expect(client.store.visible == [.sample("1")])
        await client.server.put(.upsert(.sample("2")))
        try await client.sync()
        #expect(client.store.visible.count == 2, "An item that was only hidden comes back")
    }

    @Test func aWatcherBacksOffFromASocketThatClosesAtOnceAndObeysRetryAfter() async throws {
        let (client, clock) = (Client(server: FakeServer()), TestClock(isAutomatic: false))
        await client.server.closeSocketsAtOnce()
        await client.server.plan(.refuse(.rateLimited(retryAfter: .seconds(90))))
        let watching = Task { try await FeedWatcher(catalogue: client.catalogue, clock: clock).watch { _ in } }
        defer { watching.cancel() }
        try await eventually {
            clock.advance(by: .seconds(100))
            return clock.sleeps.count > 5
        }
        #expect(clock.sleeps[0] == .seconds(90) && clock.sleeps[5] >= .seconds(4))
    }

    @Test(arguments: [Capabilities.all, Capabilities([])])
    func aWatcherMissesAndRepeatsNothingAcrossAnOutage(capabilities: Capabilities) async throws {
        let client = Client(server: FakeServer([.sample("before")]), capabilities: capabilities)
        let (clock, events) = (TestClock(isAutomatic: false), Shared<[String]>([]))
        let watcher = FeedWatcher(catalogue: client.catalogue, clock: clock)
        let watching = Task {
            try await watcher.watch { event in
                let word =
                    if case .change(let change) = event { change.id.description } else {
                        event == .live ? "live" : "down"
                    }
                events.update { $0.append(word) }
            }
        }
        defer { watching.cancel() }
        func wait(for count: Int) async throws {
            try await eventually {
                clock.advance(by: .seconds(10))
                return events.value.count >= count
            }
        }
        try await wait(for: 1)
        await client.server.put(.upsert(.sample("a")))
        try await wait(for: 2)
        await client.server.setDown(true)
        try await wait(for: 3)
        await client.server.put(.delete(ItemID("before")))
        await client.server.setDown(false)
        try await wait(for: 5)
        #expect(events.value == ["live", "a", "down", "live", "before"])
    }
}
