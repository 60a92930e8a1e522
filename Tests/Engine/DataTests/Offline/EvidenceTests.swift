import StrataFakes
import StrataShopData
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// Neither a sample, a look-alike nor this machine's clock shows what a record holds, or which record is the user's.
struct EvidenceTests {
    let mine = FakeDevice.shop(.small())
    var server: FakeServer { mine.server }
    var colleague: FakeDevice { .shop(server) }

    @Test func everyValueThatListsLeaveOutIsFetched() async throws {
        let items = (1...9).map { number -> ItemRecord in
            var item = ItemRecord.sample("i\(number)", description: "Text", at: number).erased
            if number < 9 { item.fields[ItemFields.field(at: \.description)] = .unknown }
            return ItemRecord(item)
        }
        let device = FakeDevice(server: FakeServer(items))
        await device.server.leaveOutOfRows("description")
        try await device.sync()

        #expect(device.items.map(\.fields.description) == Array(repeating: "", count: 8) + ["Text"])
    }

    @Test func aValueThatListsLeaveOutIsFetchedAgainWhereRecordsHaveNoVersion() async throws {
        let cap = try await mine.addItem("Cap")
        await server.leaveOutOfRows("description")
        try await mine.sync()
        _ = try await colleague.inScript.edit(cap.id, shown: nil, ["description": "New"])
        try await mine.sync()

        #expect(mine.items.map(\.fields.description) == ["New"])
    }

    @Test(arguments: [FakeServer.Mishap.loseRequest, .loseReply])
    func aRecordThatTheCopyAlreadyHadIsNeverAMatch(mishap: FakeServer.Mishap) async throws {
        try await colleague.addItem("Cap")
        try await mine.sync()
        await server.plan(mishap)
        _ = try? await mine.addItem("Cap")

        #expect(try await mine.outbox.lines().map { $0.likelyMatches.map(\.id) } == [mishap == .loseReply ? ["2"] : []])
    }

    @Test func aColleaguesRaiseDoesNotPassForMyLostOne() async throws {
        let cap = try await mine.addItem("Cap")
        await server.plan(.none, .loseRequest)
        _ = try? await mine.inScript.edit(cap.id, shown: nil, ["price+": "1"])
        _ = try await colleague.inScript.edit(cap.id, shown: nil, ["price+": "1"])

        let expected = AppError.engine(.resultAlreadyOnServer(title: "Cap"))
        #expect(try await mine.sync().problem == .engine(.parked(entry: 2, reason: expected)))
    }

    @Test func myOwnRaiseWhoseReplyWasLostIsNeverReportedAsNotSaved() async throws {
        let cap = try await mine.addItem("Cap")
        await server.plan(.none, .loseReply)
        _ = try? await mine.inScript.edit(cap.id, shown: nil, ["price+": "1"])

        let expected = AppError.engine(.resultAlreadyOnServer(title: "Cap"))
        for _ in 1...2 { #expect(try await mine.sync().problem == .engine(.parked(entry: 2, reason: expected))) }
        #expect(try mine.outbox.numbers().map(\.need) == [.inspection])
    }

    @Test func anActionThatMayHaveBeenReversedIsParkedUntilTheUserDecides() async throws {
        let cap = try await mine.addItem("Cap")
        await server.plan(.none, .loseReply)
        _ = try? await mine.inScript.perform(RecordAction("shelve") { $0.category = "books" }, on: cap.id, shown: nil)
        _ = try await colleague.inScript.edit(cap.id, shown: nil, ["category": "other"])

        #expect(
            try await mine.sync().problem == .engine(.parked(entry: 2, reason: .engine(.lostOrDeleted(title: "Cap")))))
        #expect(await server.items.map(\.fields.category) == ["other"])
        #expect(try await mine.outbox.resolve(2, for: .mine).record.map(ItemRecord.init)?.fields.category == "books")
    }

    @Test(arguments: [true, false])
    func aRetryAfterAColleaguesEditIsAConflictWhateverTheClockSays(wasStored: Bool) async throws {
        let device = FakeDevice(server: FakeServer(quirks: [.clockOffset(seconds: -120)]))
        let cap = try await device.addItem("Cap")
        try await device.inScript.requireUnchanged(cap.id, since: cap.erased.checksum)
        _ = try await FakeDevice(server: device.server).inScript.edit(cap.id, shown: nil, ["price": "2"])

        await #expect(throws: AppError.conflict(.changedSinceFailure)) {
            try await device.inScript.requireUnchanged(cap.id, since: wasStored ? cap.erased.checksum : nil)
        }
    }

    @Test func readingASoftlyDeletedRecordIsNoSignOfARestore() async throws {
        let device = FakeDevice(server: FakeServer([.sample("kept"), .sample("gone", at: 1)], quirks: [.softDeletes]))
        await device.server.put(.delete(id: "gone"))
        try await device.sync()
        _ = try await device.inScript.record(withID: "gone")
        try await device.sync()

        #expect(device.savedCopies.isEmpty)
        #expect(device.items.map(\.id) == ["kept"])
    }

    @Test(arguments: [FakeServer.Mishap.none, .loseReply])
    func anAddThatIsRepeatedWithItsKeyMakesOneItemOnAServerWithNoKeys(mishap: FakeServer.Mishap) async throws {
        let engine = mine.engine(.never)
        let items = EngineItemRepository(OfflineRecordRepository.all(in: engine)[0])
        await server.plan(mishap)
        let first = try? await items.add(.sample(name: "Cap"), key: "same")
        let second = try? await items.add(.sample(name: "Cap"), key: "same")

        #expect(first == second)
        #expect(await server.items.count == 1)
    }

    @Test func anEmptyValueOfACustomTypeIsNil() {
        struct Anything: CustomFieldType {
            let text: String

            init(typed text: String) { self.text = text }
        }
        #expect(Anything(fieldValue: .empty) == nil)
    }
}
