import StrataSync
import Testing

@testable import StrataTestSupport

struct MergeTests {
    @Test(arguments: everyGuarantee)
    func fieldsNestedKeysAndSetsAreMerged(guarantees: RemoteGuarantees) async throws {
        let device = try Device(
            [Ticket(place: Place(city: "Oslo", tags: ["a", "b"]), marks: [1, 2])], guarantees: guarantees)
        let row = try await device.first()
        try await device.store.edit(row) { ($0.title, $0.marks) = ("mine", [2, 3]) }
        try await device.store.edit(row) { $0.place?.street = "Main" }
        try await device.store.edit(row) { $0.place?.tags = ["b", "c"] }
        await device.tickets.change("1") {
            ($0.isOpen, $0.marks, $0.place) = (false, [1, 4], Place(city: "Bergen", tags: ["a", "b", "d"]))
        }
        try await device.store.sync()
        let merged = Ticket(
            title: "mine", isOpen: false, place: Place(city: "Bergen", street: "Main", tags: ["b", "c", "d"]),
            marks: [3, 4])
        #expect(await device.serverValues == [merged])
        #expect(try await device.store.fetch(row.id)?.value == merged)
    }

    private struct Payment: SyncModel {
        enum Method: Codable, Equatable {
            case cash
            case card(number: String)
            case bank(account: String)
        }
        var amount: [String: Int] = ["euros": 0, "cents": 0]
        var method = Method.cash
        static let collectionName = "payments"
        static let fields: [Field<Self>] = [Field("amount", \.amount, .mergedAsWhole), Field("method", \.method)]
    }

    @Test func aWholeValueOrAMergeThatDoesNotDecodeIsAConflict() async throws {
        let (folder, server) = (TemporaryFolder(), InMemoryRemote([Payment()]))
        let store = try folder.store(server)
        try await store.sync()
        try await store.edit(Reference<Payment>("1")) { ($0.amount["euros"], $0.method) = (5, .card(number: "1")) }
        await server.change("1") { ($0.amount["cents"], $0.method) = (50, .bank(account: "2")) }
        try await store.sync()
        #expect(try await store.problems().map(\.fields) == [["amount", "method"]])
    }

    @Test(arguments: [(SyncProblem.Side.mine, "mine 2"), (.theirs, "theirs")])
    func severalEditsOfARowAreOneConflict(side: SyncProblem.Side, title: String) async throws {
        let device = try Device([Ticket()])
        let row = try await device.first()
        try await device.store.edit(row) { $0.title = "mine 1" }
        try await device.store.edit(row) { ($0.title, $0.estimate) = ("mine 2", 3) }
        await device.tickets.change("1") { $0.title = "theirs" }
        try await device.store.sync()
        let problem = try #require(try await device.store.problems().first)
        #expect(problem.mine(as: Ticket.self)?.title == "mine 2")
        #expect(problem.theirs(as: Ticket.self)?.title == "theirs")
        #expect(problem.rowID(as: Ticket.self) == row.id)
        await #expect(throws: SyncStoreError.wrongKindOfProblem) { try await device.store.resend(problem) }
        try await device.store.resolve(problem, keeping: side)
        await #expect(throws: SyncStoreError.problemHasChanged) {
            try await device.store.resolve(problem, keeping: side)
        }
        try await device.store.sync()
        #expect(await device.serverValues == [Ticket(title: title, estimate: 3)])
        #expect(try await device.store.status().unsentWrites == 0)
    }

    @Test(arguments: [SyncProblem.Side.mine, .theirs])
    func aRowThatWasDeletedElsewhereIsCreatedAgainUnderItsOwnIDOrRemoved(side: SyncProblem.Side) async throws {
        let device = try Device([Ticket()])
        let row = try await device.first()
        try await device.store.edit(row) { $0.title = "mine" }
        await device.tickets.remove("1")
        try await device.store.sync()
        try await device.store.resolve(try #require(try await device.store.problems().first), keeping: side)
        #expect(try await device.store.fetch(Query<Ticket>()).map(\.id) == (side == .mine ? [row.id] : []))
        try await device.store.sync()
        #expect(try await device.store.fetch(row.id)?.serverID == (side == .mine ? "2" : nil))
    }

    @Test(
        arguments: everyGuarantee,
        [RemoteError(status: 500), RemoteError(status: 429), RemoteError(status: 422), .notSent])
    func afterAnUpdateFailsHalfwayOnlyTheRestIsSent(guarantees: RemoteGuarantees, failure: RemoteError) async throws {
        let server = InMemoryRemote([Ticket()], guarantees: guarantees)
        var remote = ScriptedRemote(server: server)
        remote.beforeUpdate = { old, new in
            guard old.value.title != new.title else { return }
            await server.change("1") { $0.title = new.title }
            throw failure
        }
        let folder = TemporaryFolder()
        let store = try folder.store(remote, InMemoryRemote<Milestone>())
        try await store.sync()
        try await store.edit(Reference<Ticket>("1")) { ($0.title, $0.marks) = ("new", [1]) }
        _ = try? await store.sync()
        try await store.sync()
        #expect(await server.records.map(\.value) == [Ticket(title: "new", marks: [1])])
        #expect(try await store.status().unsentWrites == 0)
    }
}
