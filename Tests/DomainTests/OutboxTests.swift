import Testing

@testable import Domain
@testable import DomainFakes

struct OutboxTests {
    let lamp = Item.sample()
    let client = Client(server: FakeServer([.sample()]))
    let new: ItemInput = [.name: "Vase", .price: "5"]
    var server: FakeServer { client.server }

    @Test func aScriptsWriteThatNeverLeftIsNotKept() async {
        await server.setDown(true)
        await #expect(throws: FakeServer.outage) { try await client.edit.add(new, .never) }
        #expect(client.store.outbox.isEmpty)
    }

    @Test func aPersonsWriteWaitsOutAnOutage() async throws {
        await server.setDown(true)
        let result = try await client.edit.add(new, .whenUnreachable)
        #expect(result == .queued(client.store.visible[0], entry: 1, reason: FakeServer.outage))
        #expect(result.item?.isPending == true)
        await server.setDown(false)
        #expect(try await client.sync().sent == 1)
        #expect(await client.store.visible == server.items)
    }

    @Test(arguments: [FakeServer.Mishap.loseReply, .loseRequest])
    func anUnknownWriteIsSettledByItsKey(mishap: FakeServer.Mishap) async throws {
        await server.plan(mishap)
        await #expect(throws: AppError.outcomeUnknown(cause: .networkUnavailable(.connectionLost), entry: 1)) {
            try await client.edit.add(new, .never)
        }
        #expect(client.store.outbox.map(\.state) == [.unknown])
        _ = try await client.outbox.retry(1)
        #expect(await server.items.map(\.fields.name) == ["Lamp", "Vase"])
    }

    @Test func aReplayedReplyNeverUndoesALaterDeletion() async throws {
        await server.plan(.loseReply)
        _ = try? await client.edit.add(new, .never)
        await server.put(.delete(ItemID("s1")))
        try await client.catalogue.refreshCopy()
        try await client.sync()
        #expect(client.store.visible == [lamp])
    }

    @Test func anItemMadeOfflineKeepsAnsweringToItsFirstID() async throws {
        let id = try #require(try await client.edit.add(new, .always).item?.id)
        _ = try await client.edit.edit(id, shown: nil, [.price: "6"], .always)
        try await client.sync()
        _ = try await client.edit.edit(id, shown: nil, [.name: "Urn"], .never)
        #expect(await server.items.map { "\($0.fields.name) \($0.fields.price)" } == ["Lamp 10.00", "Urn 6.00"])
    }

    @Test func aParkedWriteHoldsUpOnlyItsOwnItem() async throws {
        try await client.sync()
        _ = try await client.edit.edit(lamp.id, shown: nil, [.name: "Mine"], .always)
        _ = try await client.edit.edit(lamp.id, shown: nil, [.price: "7"], .always)
        _ = try await client.edit.add(new, .always)
        let theirs = lamp.changed { $0.name = "Theirs" }
        await server.put(.upsert(theirs))

        #expect(try await client.sync().problem?.summary == "conflict(.overtaken(edited))")
        #expect(client.store.outbox.map(\.state) == [.conflict(theirs: theirs), .queued])
        #expect(await server.items.map(\.fields.name) == ["Theirs", "Vase"])
        _ = try await client.outbox.resolve(1, for: .mine, .never)
        try await client.sync()
        #expect(await server.items.map { "\($0.fields.name) \($0.fields.price)" } == ["Mine 7.00", "Vase 5.00"])
    }

    @Test func anEditOfADeletedItemCanBeKeptAsANewOne() async throws {
        _ = try await client.edit.edit(lamp.id, shown: lamp, [.name: "Mine"], .always)
        await server.put(.delete(lamp.id))
        try await client.sync()
        #expect(client.store.outbox.map(\.state) == [.conflict(theirs: nil)])
        _ = try await client.outbox.resolve(1, for: .mine, .never)
        #expect(await server.items.map(\.fields.name) == ["Mine"])
    }

    @Test func aRejectionIsParkedOnlyWhenNoOneIsThereToHearIt() async throws {
        await server.plan(.refuse(.forbidden), .none, .refuse(.forbidden))
        await #expect(throws: AppError.forbidden) { try await client.edit.add(new, .whenUnreachable) }
        _ = try await client.edit.add(new, .always)
        try await client.sync()
        #expect(client.store.outbox.map(\.state) == [.rejected(.forbidden)])
    }

    @Test func settingAFieldBackToWhatWasShownIsNotTakenForNoChange() async {
        await server.put(.upsert(lamp.changed { $0.name = "Theirs" }))
        let error = await #expect(throws: AppError.self) {
            try await client.edit.edit(lamp.id, shown: lamp, [.name: "Lamp"], .never)
        }
        #expect(error?.summary == "conflict(.overtaken(edited))")
    }

    @Test func repeatingAWriteThatIsStillInTheOutboxSendsItOnce() async throws {
        await server.plan(.none, .loseRequest)
        _ = try? await client.edit.edit(lamp.id, shown: nil, [.name: "Mine"], .never)
        #expect(
            try await client.edit.edit(lamp.id, shown: nil, [.name: "Mine"], .never) == .saved(server.items[0]))
        await server.plan(.none, .loseRequest)
        for _ in 1...2 {
            _ = try? await client.edit.delete(try await client.edit.itemToDelete(lamp.id, shown: nil, .never), .never)
        }
        #expect(await server.applied.map(\.after?.fields.name) == ["Mine", nil])
        #expect(client.store.outbox.isEmpty)
    }

    @Test func aChangeThatAPendingWriteHidIsNeverOverwrittenSilently() async throws {
        _ = try await client.edit.edit(lamp.id, shown: lamp, [.name: "First"], .always)
        await server.put(.upsert(lamp.changed { $0.name = "Theirs" }))
        try await client.catalogue.refreshCopy()
        _ = try await client.edit.edit(lamp.id, shown: nil, [.name: "Second"], .always)
        _ = try await client.outbox.discard(1)
        #expect(try await client.sync().problem?.summary == "conflict(.overtaken(edited))")
    }

    @Test func nothingIsSentOrCalledQueuedUnlessItIsOnDisk() async {
        client.store.commitsLeft = 0
        await #expect(throws: AppError.storage(.full, path: "fake")) {
            try await client.edit.add(new, .whenUnreachable)
        }
        #expect(await server.requests == 0)
    }

    @Test func anAnswerThatCannotBeStoredLeavesTheWriteUnknown() async throws {
        client.store.commitsLeft = 2
        await #expect(throws: AppError.outcomeUnknown(cause: .storage(.full, path: "fake"), entry: 1)) {
            try await client.edit.add(new, .never)
        }
        client.store.commitsLeft = .max
        try await client.sync()
        #expect(await server.items.count == 2)
    }

    @Test func withoutKeysAnUnknownCreateIsParkedWithItsLikelyMatch() async throws {
        let client = Client(server: FakeServer(honoursKeys: false), capabilities: Capabilities([]))
        await client.server.plan(.none, .loseReply)
        for _ in 1...2 { _ = try? await client.edit.add(new, .never) }
        #expect(try await client.sync().sent == 0)
        await #expect(throws: AppError.outcomeUnknown(cause: nil, entry: 2)) { try await client.outbox.retry(2) }
        #expect(try await client.outbox.lines(.never).map { $0.likelyMatches.map(\.id) } == [[ItemID("s2")]])
        _ = try await client.outbox.resolve(2, for: .theirs, .never)
        #expect(await client.store.visible == client.server.items)
        #expect(client.store.visible.count == 2)
    }
}
