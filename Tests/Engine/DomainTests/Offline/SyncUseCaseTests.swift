import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct SyncUseCaseTests {
    let lamp = ItemRecord.sample()

    @Test func anInterruptedSyncSaysSoAndResumes() async throws {
        let device = FakeDevice(server: FakeServer((1...2_500).map { ItemRecord.sample(String($0), at: $0) }))
        await device.server.plan(.none, .refuse(.timedOut), .refuse(.timedOut))
        #expect(try await device.sync().problem == .timedOut)
        #expect(try !device.itemCopy.state().isComplete)
        #expect(try await device.sync().received == 1_500)
        #expect(try device.itemCopy.state().isComplete)
    }

    @Test func aCursorThatTheServerDoesNotKnowStartsTheCopyAfresh() async throws {
        let device = FakeDevice(server: FakeServer([.sample("new")]))
        try device.itemCopy.apply([.upsert(lamp.erased)])
        try device.itemCopy.updateState { $0 = CopyState(cursor: "foreign", isComplete: true) }
        try await device.sync()
        #expect(device.items == [.sample("new")] && device.savedCopies == [[lamp.erased]])
    }

    @Test func withoutAFeedARecordGoesOnlyWhenTheServerSaysThatItIsGone() async throws {
        let device = FakeDevice(server: FakeServer([.sample("1"), .sample("2")], capabilities: []))
        try await device.sync()
        await device.server.put(.delete(id: "2"))
        await device.server.plan(.none, .gateway(.notFound(.route)))
        try await device.sync()
        #expect(device.items.count == 2)
        await device.server.plan()
        try await device.sync()
        #expect(device.items == [.sample("1")])
        await device.server.put(.sample("2"))
        try await device.sync()
        #expect(device.items.count == 2, "A record that was only hidden comes back")
    }

    @Test(arguments: [[.feed, .versions], []] as [Set<Capability>])
    func theSavedCopyHoldsWhatARestoreHasLost(capabilities: Set<Capability>) async throws {
        let device = FakeDevice(server: FakeServer([lamp], capabilities: capabilities))
        await device.server.makeBackup()
        await device.server.put(lamp.changed { $0.name = "Later" })
        await device.server.put(.sample("0", name: "Lost", at: 5))
        try await device.sync()
        await device.server.restoreBackup()
        try await device.sync()
        #expect(device.savedCopies.map { $0.map(\.title) } == [["Later", "Lost"]])
        #expect(device.items == [lamp])
    }

    @Test func aRestoreIsNoticedEvenAfterTheUsersOwnNextWrite() async throws {
        let device = FakeDevice(server: FakeServer([lamp]))
        await device.server.makeBackup()
        await device.server.put(lamp.changed { $0.name = "Later" })
        try await device.sync()
        await device.server.restoreBackup()
        _ = try device.store.enqueue(.creating(ItemRecord.sample(name: "Vase").erased.fields), key: "k")
        try await device.sync()
        #expect(device.items.map(\.fields.name) == ["Lamp", "Vase"] && device.savedCopies.count == 1)
    }

    @Test func anEditNeverLandsOnAnotherRecordThatGotTheSameID() async throws {
        let device = FakeDevice(server: FakeServer([.sample(name: "Stranger", at: 9_000_000)]))
        _ = try device.store.enqueue(
            .edit(lamp.erased, to: lamp.changed { $0.tags = ["mine"] }.erased.fields), key: "k")
        try await device.sync()
        #expect(device.store.entries.map(\.state) == [.conflict(theirs: nil)])
        #expect(await device.server.applied.isEmpty)
    }
}

struct OutboxUseCaseTests {
    let device = FakeDevice(schemas: [ItemFields.schema, SpecimenFields.schema])

    /// An item that has not been sent, and a record that refers to it.
    init() throws {
        let parent = try device.store.enqueue(.creating(ItemRecord.sample().erased.fields), key: "parent")
        _ = try device.store.enqueue(
            .creating(SpecimenFields.schema.apply(["name": "Child", "item": parent.write.base.id], to: nil).values),
            key: "child")
    }

    @Test func aReferenceTakesItsRecordsRealID() async throws {
        #expect(try await device.sync().sent == 2)
        #expect(
            await device.server.records(in: SpecimenFields.collection).map { $0.fields.references.map(\.id) } == [
                ["s1"]
            ])
    }

    @Test func aWriteWaitsForARejectedParentAndFollowsItOnceThatIsSaved() async throws {
        await device.server.failWrites(holding: "Lamp", with: .forbidden)
        try await device.sync()
        #expect(try await device.outbox.lines().map(\.waitsFor?.write.base.title) == [nil, "Lamp"])
        await device.server.failWrites(holding: "Lamp", with: nil)
        _ = try await device.outbox.retry(1)
        #expect(try await device.sync().left == 0)
    }

    @Test func discardingAParentParksTheWriteThatRefersToItByName() async throws {
        _ = try await device.outbox.discard(1)
        try await device.sync()
        #expect(device.store.entries.map(\.state) == [.rejected(.invalid("item", .noSuchRecord("Lamp")))])
        #expect(await device.server.applied.isEmpty)
    }
}
