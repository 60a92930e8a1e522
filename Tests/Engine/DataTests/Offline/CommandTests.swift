import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

/// A command is the unit that is held, resumed and undone.
struct CommandTests {
    let device = FakeDevice.shop(FakeServer((1...3).map { .sample("i\($0)", name: "N\($0)", at: $0) }))
    let raise = BulkRequest(
        ItemFields.collection, .matching(["price>0"]), adjustment: Adjustment(add: ["price": "10%"]))
    var server: FakeServer { device.server }

    /// Ctrl-C comes after the second of three writes has been saved, and before its reply.
    private func interruptedRaise() async throws -> JobResult {
        let plan = try await device.bulk().plan(raise)
        await server.plan(.none, .interrupt(afterSaving: true))
        return try await interruptibly { try await device.bulk().run(plan) }
    }

    @Test func aWriteThatHasNotLeftIsWithdrawn() async throws {
        try await device.sync()
        await server.plan(.interrupt(afterSaving: false))
        await #expect(throws: AppError.cancelled) {
            try await interruptibly { try await device.atPrompt.delete(device.items[0]) }
        }
        #expect(device.store.entries == [])
        #expect(device.store.lastCommand() == nil)
    }

    @Test func theRestOfAJobIsHeldUntilTheUsersOwnSync() async throws {
        let result = try await interruptedRaise()
        #expect([result.total, result.left] == [3, 2])
        #expect(result.isHeld)
        #expect(try await device.syncInBackground().sent == 0)
        #expect(try await device.outbox.lines().map(\.isHeld) == [true, true])
        try await device.sync()
        #expect(await server.prices == ["N1 11.00", "N2 11.00", "N3 11.00"])
    }

    @Test func anInterruptedJobRefusesEveryOtherWriteAndCanStillBeUndone() async throws {
        _ = try await interruptedRaise()
        let refusal = AppError.engine(.unfinishedCommand(left: 2))
        await #expect(throws: refusal) { try await device.inScript.edit("i3", shown: nil, ["name": "Other"]) }
        await #expect(throws: refusal) { try await device.offline.add(["name": "New", "price": "1"]) }
        await #expect(throws: refusal) { try await device.inScript.delete(device.items[0]) }
        try await device.undoLastCommand()
        try await device.addItem("New")
        #expect(await server.prices == ["N1 10.00", "N2 10.00", "N3 10.00", "New 1.00"])
    }

    @Test func aSecondImportIsRefusedWhileTheFirstIsHeld() async throws {
        let files = FakeRecordFiles()
        let importing = DefaultImportUseCase(engine: device.engine(.never), files: files, origin: "here")
        _ = try await interruptedRaise()
        await #expect(throws: AppError.engine(.unfinishedCommand(left: 2))) {
            try await importing.plan("a.csv", ImportOptions())
        }
    }

    @Test func aJobStaysHeldWhenTheSyncThatResumesItIsKilledOrCutOff() async throws {
        _ = try await interruptedRaise()
        await server.setDown(true)
        try await device.sync()
        await server.setDown(false)
        for commits in 0...1 {
            device.store.commitsLeft = commits
            _ = try? await device.sync()
            device.store.commitsLeft = .max
            #expect(try await device.syncInBackground().sent == 0)
        }
        #expect(try await device.sync().left == 0)
        #expect(device.store.holds() == [])
    }

    @Test func aRunningJobAnInterruptedWriteAndAnInterruptedSyncBlockNothing() async throws {
        for name in ["A", "B", "C", "D"] { _ = try await device.offline.add(["name": name, "price": "1"]) }
        try device.store.hold(1...2)
        let running = device.store.markRunning(1...2)
        try device.store.hold(3...3)
        try device.store.hold(0...4)

        #expect(try await device.inScript.add(["name": "New", "price": "1"]).status == .saved)
        running.release()
        await #expect(throws: AppError.engine(.unfinishedCommand(left: 2, canUndo: false))) {
            try await device.addItem("Later")
        }
    }

    @Test func aHeldJobsOwnEntryCanBeCorrected() async throws {
        _ = try await interruptedRaise()
        let entry = try #require(device.store.entries.last)
        try device.store.update(entry.with(.rejected(.forbidden)))

        #expect(
            try await device.offline.edit("i3", shown: nil, ["price": "5"]).status == .queued(entry: 3, reason: nil))
        #expect(device.store.lastCommand() == .writes(1...3))
    }

    @Test func undoFailsOnceAWriteThatMayHaveBeenSavedIsDiscarded() async throws {
        _ = try await interruptedRaise()
        _ = try await device.outbox.discard([2, 3])
        await #expect(throws: AppError.engine(.cannotBeUndone("the discarding of writes that may have been saved"))) {
            try await device.undo().plan()
        }
    }

    @Test func aDiscardThatIsCancelledDiscardsNothing() async throws {
        _ = try await interruptedRaise()
        await #expect(throws: AppError.cancelled) {
            try await interruptibly {
                Interruption.pressControlC()
                return try await device.outbox.discard([2, 3])
            }
        }
        #expect(device.store.entries.count == 2)
        #expect(await server.prices.last == "N3 10.00")
    }

    @Test func anInterruptedSyncHoldsWhatIsLeft() async throws {
        for name in ["A", "B"] { _ = try await device.offline.add(["name": name, "price": "1"]) }
        await server.plan(.none, .interrupt(afterSaving: false))
        _ = try await interruptibly { try await device.sync() }
        #expect(try await device.syncInBackground().left == 1)
    }

    @Test func undoSettlesWhatWasUnderWayAndDropsTheRest() async throws {
        _ = try await interruptedRaise()
        let plan = try await device.undoLastCommand()
        #expect([plan.writes.count, plan.unsettled.count, plan.discarded.count] == [1, 1, 1])
        #expect(await server.prices == ["N1 10.00", "N2 10.00", "N3 10.00"])
        #expect(await server.applied.count == 4)
    }

    @Test func aKilledJobThatIsTypedAgainIsNamedFirst() async throws {
        let plan = try await device.bulk().plan(raise)
        device.store.commitsLeft = 1
        _ = try await device.bulk().run(plan)
        device.store.commitsLeft = .max
        await #expect(throws: AppError.engine(.unfinishedCommand(left: 3))) { try await device.bulk().plan(raise) }
    }

    @Test(arguments: [Set<Capability>([.feed, .idempotencyKeys, .versions]), []])
    func twoPeopleWhoEachAddOneAreInConflict(capabilities: Set<Capability>) async throws {
        let device = FakeDevice(server: FakeServer([.sample()], capabilities: capabilities))
        try await device.sync()
        _ = try await device.offline.edit("1", shown: nil, ["price+": "1"])
        _ = try await FakeDevice(server: device.server).inScript.edit("1", shown: nil, ["price+": "1"])
        #expect(try await device.sync().problem?.summary == "parked(conflict(.changedElsewhere))")
    }

    @Test(arguments: [Set<Capability>([.feed, .idempotencyKeys, .versions]), []])
    func aRaiseWhoseReplyWasLostCountsOnce(capabilities: Set<Capability>) async throws {
        let device = FakeDevice(server: FakeServer([.sample()], capabilities: capabilities))
        await device.server.plan(.none, .loseReply)
        _ = try? await device.inScript.edit("1", shown: nil, ["price+": "1"])

        // A server that repeats no answers cannot say whose raise it has, so the user must decide.
        #expect(try await device.sync().left == (capabilities.isEmpty ? 1 : 0))
        #expect(await device.server.prices == ["Lamp 11.00"])
    }

    @Test func aPlanSaysWhatUndoCouldNotReverse() async throws {
        try await device.addOrder("Ann", of: "N1")
        let request = BulkRequest(
            OrderFields.collection, .matching(["status=open"]), adjustment: Adjustment(set: ["status": "paid"]))
        #expect(try await device.bulk().plan(request).irreversible == 1)
    }

    @Test func undoOfACorrectionKeepsTheAddThatItCorrected() async throws {
        await server.failWrites(holding: "Bad", with: .invalid("name", .refusedByServer("No.")))
        let id = try #require(try await device.offline.add(["name": "Bad", "price": "1"]).record?.id)
        try await device.sync()
        let rejected = device.store.entries
        _ = try await device.offline.edit(id, shown: nil, ["name": "Good"])
        try await device.undoLastCommand(.always)
        #expect(device.store.entries.map(\.write) == rejected.map(\.write))
        #expect(device.store.entries.map(\.state) == rejected.map(\.state))
    }

    @Test func undoDoesNotReachPastAResolve() async throws {
        try await device.sync()
        _ = try await device.offline.edit("i1", shown: nil, ["name": "Mine"])
        await server.put(await server.items[0].changed { $0.name = "Theirs" })
        try await device.sync()
        try await device.addItem("Later")
        _ = try await device.outbox.resolve(1, for: .mine)
        await #expect(throws: AppError.engine(.cannotBeUndone("outbox resolve"))) { try await device.undo().plan() }
    }

    @Test func undoNeedsOnlyItsOwnRecords() async throws {
        _ = try await device.inScript.edit("i1", shown: nil, ["price": "2"])
        try device.itemCopy.add([Recheck(id: "odd", unreadableField: "price")])
        #expect(try await device.undo(.always).plan().writes.count == 1)
    }
}
