import StrataSync
import Testing

@testable import StrataTestSupport

struct FailureTests {
    private let folder = TemporaryFolder()

    @Test func anOfflineCollectionMakesNoWriteUnknownAndDoesNotStopAnother() async throws {
        let device = try Device(guarantees: [])
        try await device.store.add(Ticket())
        try await device.store.add(Milestone())
        await device.tickets.setOffline(true)
        await #expect(throws: InMemoryRemote<Ticket>.ConnectionLost.self) { try await device.store.sync() }
        #expect(await device.milestones.records.count == 1)
        #expect(try await device.store.problems() == [])
        await device.tickets.setOffline(false)
        #expect(try await device.store.sync().sent == 1)
    }

    @Test(
        arguments: [
            (RemoteError(status: 401), nil), (RemoteError(status: 408), nil), (RemoteError(status: 429), nil),
            (.notSent, nil),
            (RemoteError(status: 409), .rejected), (RemoteError(status: 422), .rejected), (.rejected("no"), .rejected),
            (RemoteError(status: 503), .unknownCreate),
        ] as [(RemoteError, SyncProblem.Kind?)])
    func eachErrorFromACreateHasItsMeaning(error: RemoteError, kind: SyncProblem.Kind?) async throws {
        let device = try Device(guarantees: [])
        try await device.store.add(Ticket())
        await device.tickets.failNextWrites(.refuse(error))
        if kind == .rejected {
            try await device.store.sync()
        } else {
            await #expect(throws: error) { try await device.store.sync() }
        }
        #expect(try await device.store.problems().first?.kind == kind)
        #expect(try await device.store.status().unsentWrites == 1)
    }

    @Test(arguments: [404, 409, 412])
    func aStaleAnswerForAnUnchangedRecordIsARejectionThatIsNotSentAgain(status: Int) async throws {
        let device = try Device([Ticket()])
        try await device.store.delete(try await device.first())
        await device.tickets.failNextWrites(.refuse(RemoteError(status: status, reason: "In use.")))
        for _ in 1...2 { try await device.store.sync() }
        #expect(try await device.store.problems().map(\.reason) == ["In use."])
        #expect(try await device.store.count(Query<Ticket>()) == 1)
    }

    @Test func anEditCorrectsARejectedWrite() async throws {
        let device = try Device()
        let row = try await device.store.add(Ticket(title: "bad"))
        await device.tickets.failNextWrites(.refuse(.rejected("Bad title.")))
        try await device.store.sync()
        try await device.store.edit(row) { $0.title = "good" }
        #expect(try await device.store.problems() == [])
        try await device.store.sync()
        #expect(await device.serverValues == [Ticket(title: "good")])
    }

    @Test(arguments: [("resend", 2), ("discard", 1), ("confirm", 1)])
    func theUserDecidesAboutAnUnknownCreate(action: String, records: Int) async throws {
        let device = try Device(guarantees: [])
        let row = try await device.store.add(Ticket(title: "a"))
        await device.tickets.failNextWrites(.loseReply)
        _ = try? await device.store.sync()
        try await device.store.sync()
        let problem = try #require(try await device.store.problems().first)
        switch action {
        case "resend": try await device.store.resend(problem)
        case "discard": try await device.store.discard(problem)
        default: try await device.store.confirm(problem, createdAs: "1")
        }
        try await device.store.sync()
        #expect(await device.serverValues.count == records)
        #expect(try await device.store.count(Query<Ticket>()) == records)
        #expect(try await (device.store.fetch(row.id) == nil) == (action == "discard"))
    }

    @Test func aRefusalAfterALostReplyLeavesTheCreateUnknown() async throws {
        let device = try Device(guarantees: .idempotencyKeys)
        try await device.store.add(Ticket())
        await device.tickets.failNextWrites(.loseReply, .refuse(RemoteError(status: 422)))
        for _ in 1...2 { _ = try? await device.store.sync() }
        let problem = try #require(try await device.store.problems().first)
        #expect(problem.kind == .unknownCreate)
        try await device.store.resend(problem)
        try await device.store.sync()
        #expect(await device.serverValues.count == 1)
    }

    private struct SearchingRemote: Remote {
        let server = InMemoryRemote<Milestone>()
        var isSureOfAbsence = true
        func list(cursor: String?) async throws -> RemotePage<Milestone> { try await server.list(cursor: cursor) }
        func fetch(id: String) async throws -> RemoteRecord<Milestone>? { try await server.fetch(id: id) }
        func create(_ value: Milestone, key: String) async throws -> RemoteRecord<Milestone> {
            try await server.create(value, key: key)
        }
        func update(_ old: RemoteRecord<Milestone>, to value: Milestone, key: String) async throws -> RemoteRecord<
            Milestone
        > { try await server.update(old, to: value, key: key) }
        func delete(_ old: RemoteRecord<Milestone>, key: String) async throws { try await server.delete(old, key: key) }
        func findCreated(_ value: Milestone, key: String) async throws -> RemoteRecord<Milestone>? {
            let found = await server.records.first { $0.value == value }
            if found == nil, !isSureOfAbsence { throw RemoteError(status: 404) }
            return found
        }
    }

    @Test(arguments: [InMemoryRemote<Milestone>.Failure.loseReply, .loseRequest])
    func findCreatedSettlesAnUnknownCreate(failure: InMemoryRemote<Milestone>.Failure) async throws {
        let remote = SearchingRemote()
        let store = try folder.store(remote)
        let row = try await store.add(Milestone(title: "a"))
        await remote.server.failNextWrites(failure)
        _ = try? await store.sync()
        try await store.sync()
        #expect(await remote.server.records.count == 1)
        #expect(try await store.fetch(Query<Milestone>()).map(\.id) == [row.id])
    }

    @Test func a404FromFindCreatedNeitherFailsTheSyncNorBringsBackADeletedRecord() async throws {
        let remote = SearchingRemote(isSureOfAbsence: false)
        let store = try folder.store(remote)
        try await store.add(Milestone(title: "a"))
        await remote.server.failNextWrites(.loseReply)
        _ = try? await store.sync()
        await remote.server.remove("1")
        try await store.sync()
        #expect(try await store.problems().map(\.kind) == [.unknownCreate])
        #expect(await remote.server.records == [])
    }

    @Test func findCreatedCannotGiveOneRecordToTwoEqualCreates() async throws {
        let remote = SearchingRemote()
        let store = try folder.store(remote)
        try await store.add(Milestone(title: "a"))
        try await store.sync()
        try await store.add(Milestone(title: "a"))
        await remote.server.failNextWrites(.loseRequest)
        for _ in 1...2 { _ = try? await store.sync() }
        #expect(try await store.problems().map(\.kind) == [.unknownCreate])
    }

    @Test func aCreateThatReturnsAnotherRowsIDOverwritesNothing() async throws {
        var remote = ScriptedRemote(server: InMemoryRemote<Milestone>())
        remote.afterCreate = { $0.id = "1" }
        let store = try folder.store(remote)
        let rows = try await store.add(contentsOf: [Milestone(title: "a"), Milestone(title: "b")])
        await #expect(throws: SyncStoreError.badReply("A remote has given the id 1 to two records.")) {
            try await store.sync()
        }
        for row in rows { #expect(try await store.fetch(row.id)?.value == row.value) }
    }

    @Test func aWriteInFlightIsNoProblemAndFinishesAfterACancellation() async throws {
        let (arrived, arrival) = AsyncStream.makeStream(of: Void.self)
        let (released, release) = AsyncStream.makeStream(of: Void.self)
        var remote = ScriptedRemote(server: InMemoryRemote<Milestone>())
        remote.afterCreate = { _ in
            arrival.yield()
            for await _ in released {}
            try Task.checkCancellation()
        }
        let store = try folder.store(remote)
        try await store.add(contentsOf: [Milestone(title: "a"), Milestone(title: "b")])
        let sync = Task { try await store.sync() }
        _ = await arrived.first { _ in true }
        #expect(try await store.problems() == [])
        try await store.add(Milestone(title: "c"))
        sync.cancel()
        release.finish()
        await #expect(throws: CancellationError.self) { try await sync.value }
        #expect(try await store.fetch(Query<Milestone>()).map(\.isPending) == [false, true, true])
        #expect(try await store.problems() == [])
    }

    @Test func keepSyncingSendsEachWriteBacksOffAndStopsAtA401() async throws {
        let (device, clock) = (try Device(), TestClock(isAutomatic: false))
        let syncing = Task { try await device.store.keepSyncing(every: .seconds(600), clock: clock) }
        try await eventually { clock.sleeps.count == 1 }
        await device.tickets.failNextWrites(.refuse(RemoteError(status: 429, retryAfter: .seconds(30))))
        try await device.store.add(Ticket())
        try await eventually { clock.sleeps.last == .seconds(30) }
        clock.advance(by: .seconds(30))
        try await eventually { await device.serverValues.count == 1 }
        await device.tickets.failNextWrites(.refuse(.unauthorized))
        try await device.store.add(Ticket())
        await #expect(throws: RemoteError.unauthorized) { try await syncing.value }
        #expect(try await device.store.status().unsentWrites == 1)
    }

    @Test(arguments: everyGuarantee)
    func theInMemoryRemotePassesTheContract(guarantees: RemoteGuarantees) async throws {
        let contract = RemoteContract(InMemoryRemote<Milestone>(guarantees: guarantees))
        #expect(try await contract.check(creating: Milestone(title: "a"), changingTo: Milestone(title: "b")) == [])
    }

    @Test func theContractFindsARemoteThatChangesAValue() async throws {
        var remote = ScriptedRemote(server: InMemoryRemote<Milestone>())
        remote.afterCreate = { $0.value.title = "b" }
        #expect(
            try await RemoteContract(remote).check(creating: Milestone(title: "a"), changingTo: nil) == [
                "create returned another value of title: b for a."
            ])
    }
}
