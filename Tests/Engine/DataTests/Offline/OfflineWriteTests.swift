import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataShopDomain

struct OfflineWriteTests {
    let lamp = ItemRecord.sample()
    let client = FakeDevice(server: FakeServer([.sample()]))
    let new: RecordInput = ["name": "Vase", "price": "5"]
    var server: FakeServer { client.server }

    @Test func aReadShowsTheStoredCopyFirstAndNeverSendsTheOutbox() async throws {
        try await client.sync()
        _ = try await client.offline.add(new)
        await server.put(lamp.changed { $0.name = "Fresh" })
        #expect(
            client.atPrompt.cachedPage(1, of: RecordQuery())?.value.elements.map(\.fields.name) == ["Lamp", "Vase"])
        #expect(
            try await client.atPrompt.page(1, of: RecordQuery()).value.elements.map(\.fields.name) == ["Fresh", "Vase"])
        #expect(await server.applied.isEmpty)
    }

    @Test func aCorrectionThatIsRejectedTooStaysInTheOutboxAndSaysSo() async throws {
        await server.failWrites(holding: "Vase", with: .forbidden)
        let id = try #require(try await client.offline.add(new).record?.id)
        try await client.sync()
        await #expect(throws: AppError.engine(.parked(entry: 1, reason: .forbidden))) {
            try await client.inScript.edit(id, shown: nil, ["price": "6"])
        }
        _ = try await client.inScript.edit(id, shown: nil, ["name": "Urn"])
        #expect(await server.items.map { "\($0.fields.name) \($0.fields.price)" } == ["Lamp 10.00", "Urn 6.00"])
    }

    @Test func aConflictIsNotedForWhy() async throws {
        try await client.sync()
        await server.put(lamp.changed { $0.name = "Theirs" })
        let trail = Trail()
        _ = await Trail.$current.withValue(trail) {
            try? await client.inScript.edit("1", shown: lamp, ["name": "Mine"])
        }
        #expect(trail.steps.map { "\($0.layer): \($0.made)" } == ["data: AppError.conflict(.changedElsewhere)"])
    }

    @Test func aScriptsWriteThatNeverLeftIsNotKept() async {
        await server.setDown(true)
        await #expect(throws: FakeServer.outage) { try await client.inScript.add(new) }
        #expect(client.store.entries.isEmpty)
    }

    @Test func aPersonsWriteWaitsOutAnOutage() async throws {
        await server.setDown(true)
        let result = try await client.atPrompt.add(new)
        #expect((result.record, result.status) == (client.items[0], .queued(entry: 1, reason: FakeServer.outage)))
        #expect(result.record?.isPending == true)
        await server.setDown(false)
        #expect(try await client.sync().sent == 1)
        #expect(await client.items == server.items)
    }

    @Test(arguments: [FakeServer.Mishap.loseReply, .loseRequest])
    func anUnknownWriteIsSettledByItsKey(mishap: FakeServer.Mishap) async throws {
        await server.plan(mishap)
        await #expect(throws: AppError.outcomeUnknown(cause: .networkUnavailable(.connectionLost), entry: 1)) {
            try await client.inScript.add(new)
        }
        #expect(client.store.entries.map(\.state) == [.unknown])
        _ = try await client.outbox.retry(1)
        #expect(await server.items.map(\.fields.name) == ["Lamp", "Vase"])
    }

    @Test func aReplayedReplyNeverUndoesALaterDeletion() async throws {
        await server.plan(.loseReply)
        _ = try? await client.inScript.add(new)
        await server.put(.delete(id: "s1"))
        try await client.refreshItems()
        try await client.sync()
        #expect(client.items == [lamp])
    }

    @Test func anItemMadeOfflineKeepsAnsweringToItsFirstID() async throws {
        let id = try #require(try await client.offline.add(new).record?.id)
        _ = try await client.offline.edit(id, shown: nil, ["price": "6"])
        try await client.sync()
        _ = try await client.inScript.edit(id, shown: nil, ["name": "Urn"])
        #expect(await server.items.map { "\($0.fields.name) \($0.fields.price)" } == ["Lamp 10.00", "Urn 6.00"])
    }

    @Test func aParkedWriteHoldsUpOnlyItsOwnItem() async throws {
        try await client.sync()
        _ = try await client.offline.edit(lamp.id, shown: nil, ["name": "Mine"])
        _ = try await client.offline.edit(lamp.id, shown: nil, ["price": "7"])
        _ = try await client.offline.add(new)
        let theirs = lamp.changed { $0.name = "Theirs" }
        await server.put(theirs)

        #expect(try await client.sync().problem?.summary == "parked(conflict(.changedElsewhere))")
        #expect(client.store.entries.map(\.state) == [.conflict(theirs: theirs.erased), .queued])
        #expect(await server.items.map(\.fields.name) == ["Theirs", "Vase"])
        _ = try await client.outbox.resolve(1, for: .mine)
        try await client.sync()
        #expect(await server.items.map { "\($0.fields.name) \($0.fields.price)" } == ["Mine 7.00", "Vase 5.00"])
    }

    @Test func anEditOfADeletedItemCanBeKeptAsANewOne() async throws {
        _ = try await client.offline.edit(lamp.id, shown: lamp, ["name": "Mine"])
        await server.put(.delete(id: lamp.id))
        try await client.sync()
        #expect(client.store.entries.map(\.state) == [.conflict(theirs: nil)])
        _ = try await client.outbox.resolve(1, for: .mine)
        #expect(await server.items.map(\.fields.name) == ["Mine"])
    }

    @Test func aRejectionIsParkedOnlyWhenNoOneIsThereToHearIt() async throws {
        await server.plan(.refuse(.forbidden), .none, .refuse(.forbidden))
        await #expect(throws: AppError.forbidden) { try await client.atPrompt.add(new) }
        _ = try await client.offline.add(new)
        try await client.sync()
        #expect(client.store.entries.map(\.state) == [.rejected(.forbidden)])
    }

    @Test func settingAFieldBackToWhatWasShownIsNotTakenForNoChange() async {
        await server.put(lamp.changed { $0.name = "Theirs" })
        let error = await #expect(throws: AppError.self) {
            try await client.inScript.edit(lamp.id, shown: lamp, ["name": "Lamp"])
        }
        #expect(error?.summary == "conflict(.changedElsewhere)")
    }

    @Test func repeatingAWriteThatIsStillInTheOutboxSendsItOnce() async throws {
        await server.plan(.none, .loseRequest)
        _ = try? await client.inScript.edit(lamp.id, shown: nil, ["name": "Mine"])
        let again = try await client.inScript.edit(lamp.id, shown: nil, ["name": "Mine"])
        #expect(await (again.record, again.status) == (server.items[0], .saved))
        await server.plan(.none, .loseRequest)
        for _ in 1...2 {
            _ = try? await client.inScript.delete(try await client.inScript.baseForWrite(to: lamp.id))
        }
        #expect(await server.applied.map(\.after?.title) == ["Mine", nil])
        #expect(client.store.entries.isEmpty)
    }

    @Test func aChangeThatAPendingWriteHidIsNeverOverwrittenSilently() async throws {
        _ = try await client.offline.edit(lamp.id, shown: lamp, ["name": "First"])
        await server.put(lamp.changed { $0.name = "Theirs" })
        try await client.refreshItems()
        _ = try await client.offline.edit(lamp.id, shown: nil, ["name": "Second"])
        _ = try await client.outbox.discard(1)
        #expect(try await client.sync().problem?.summary == "parked(conflict(.changedElsewhere))")
    }

    @Test func nothingIsSentOrCalledQueuedUnlessItIsOnDisk() async {
        client.store.commitsLeft = 0
        await #expect(throws: AppError.storage(.full, path: "fake")) {
            try await client.atPrompt.add(new)
        }
        #expect(await server.requests == 0)
    }

    @Test func anAnswerThatCannotBeStoredLeavesTheWriteUnknown() async throws {
        client.store.commitsLeft = 2
        await #expect(throws: AppError.outcomeUnknown(cause: .storage(.full, path: "fake"), entry: 1)) {
            try await client.inScript.add(new)
        }
        client.store.commitsLeft = .max
        try await client.sync()
        #expect(await server.items.count == 2)
    }

    @Test func withoutKeysAnUnknownCreateIsParkedWithItsLikelyMatch() async throws {
        let client = FakeDevice(server: FakeServer(capabilities: []))
        await client.server.plan(.none, .loseReply)
        for _ in 1...2 { _ = try? await client.inScript.add(new) }
        #expect(try await client.sync().sent == 0)
        await #expect(throws: AppError.outcomeUnknown(cause: nil, entry: 2)) { try await client.outbox.retry(2) }
        #expect(try await client.outbox.lines().map { $0.likelyMatches.map(\.id) } == [["s2"]])
        _ = try await client.outbox.resolve(2, for: .theirs)
        #expect(await client.items == client.server.items)
        #expect(client.items.count == 2)
    }
}
