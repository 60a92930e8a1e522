import Foundation
import StrataSync
import Testing

@testable import StrataTestSupport

/// Cases in which two features meet.
struct CombinationTests {
    private let folder = TemporaryFolder()

    @Test func anEditThatRemovesTheClashKeepsItsOtherChanges() async throws {
        let device = try Device([Ticket()])
        let row = try await device.first()
        try await device.store.edit(row) { $0.title = "mine" }
        await device.tickets.change("1") { $0.title = "theirs" }
        try await device.store.sync()
        try await device.store.edit(row) { ($0.title, $0.estimate) = ("theirs", 1) }
        try await device.store.resolve(try #require(try await device.store.problems().first), keeping: .theirs)
        try await device.store.sync()
        #expect(await device.serverValues == [Ticket(title: "theirs", estimate: 1)])
    }

    @Test func aChangeToAnUnknownCreatesRecordIsNotOverwritten() async throws {
        let device = try Device(guarantees: [])
        let row = try await device.store.add(Ticket(title: "a"))
        await device.tickets.failNextWrites(.loseReply)
        _ = try? await device.store.sync()
        try await device.store.edit(row) { $0.title = "mine" }
        await device.tickets.change("1") { $0.title = "theirs" }
        try await device.store.confirm(try #require(try await device.store.problems().first), createdAs: "1")
        try await device.store.sync()
        #expect(try await device.store.problems().map(\.kind) == [.conflict])
    }

    @Test func aLostReplyWithKeysNeverShowsTwoRows() async throws {
        let device = try Device(guarantees: .idempotencyKeys)
        let row = try await device.store.add(Ticket())
        await device.tickets.failNextWrites(.loseReply)
        for _ in 1...2 {
            _ = try? await device.store.sync()
            #expect(try await device.store.fetch(Query<Ticket>()).map(\.id) == [row.id])
        }
    }

    @Test func anUnknownCreateWhoseReferenceIsGoneStaysUnknown() async throws {
        let device = try Device(guarantees: .idempotencyKeys)
        await device.milestones.insert(Milestone())
        try await device.store.sync()
        try await device.store.add(Ticket(milestone: Reference("1")))
        await device.tickets.failNextWrites(.loseReply)
        _ = try? await device.store.sync()
        await device.milestones.remove("1")
        try await device.store.add(Milestone())
        _ = try? await device.store.sync()
        #expect(try await device.store.problems().map(\.kind) == [.unknownCreate])
    }

    @Test func aMemberCanBeRemovedAfterItsIDHasChanged() async throws {
        let device = try Device([Ticket()])
        let row = try await device.first()
        let other = try await device.store.add(Ticket())
        try await device.store.edit(row) { $0.title = "mine" }
        try await device.store.edit(row) { $0.related = [other.id] }
        await device.tickets.change("1") { $0.title = "theirs" }
        try await device.store.sync()
        #expect(try await device.store.edit(row) { $0.related = [] }.related == [])
        try await device.store.resolve(try #require(try await device.store.problems().first), keeping: .mine)
        try await device.store.sync()
        #expect(await device.serverValues.first == Ticket(title: "mine"))
    }

    @Test func twoNewRowsCanReferToEachOtherAfterARejection() async throws {
        let device = try Device()
        let first = try await device.store.add(Ticket(title: "a"))
        await device.tickets.failNextWrites(.refuse(.rejected("No.")))
        try await device.store.sync()
        let second = try await device.store.add(Ticket(title: "b", related: [first.id]))
        try await device.store.edit(first) { $0.related = [second.id] }
        try await device.store.sync()
        #expect(await device.serverValues.map(\.related) == [[Reference("2")], [Reference("1")]])
    }

    @Test func anUpdateThatOnlyRaisesTheVersionBeforeItFailsIsRejected() async throws {
        let server = InMemoryRemote([Milestone()], guarantees: .versions)
        var remote = ScriptedRemote(server: server)
        remote.beforeUpdate = { _, _ in
            await server.change("1") { _ in }
            throw RemoteError(status: 422, reason: "Bad title.")
        }
        let store = try folder.store(remote)
        try await store.sync()
        try await store.edit(Reference<Milestone>("1")) { $0.title = "x" }
        try await store.sync()
        #expect(try await store.problems().map(\.reason) == ["Bad title."])
    }

    @Test func aWriteThatAlwaysFailsCanBeReverted() async throws {
        let device = try Device([Ticket(title: "old")])
        let row = try await device.first()
        try await device.store.edit(row) { $0.title = "new" }
        await device.tickets.failNextWrites(.refuse(RemoteError(status: 500)))
        _ = try? await device.store.sync()
        try await device.store.revert(row.id)
        #expect(try await device.store.fetch(row.id) == row)
    }

    private struct Unstable: SyncModel {
        struct Part: Codable, Equatable {
            var id = UUID()
            var text = ""
            enum CodingKeys: CodingKey { case text }
        }
        var part = Part()
        static let collectionName = "unstable"
        static let fields: [Field<Self>] = [Field("part", \.part)]
    }

    @Test(.timeLimit(.minutes(1))) func aValueThatNeverDecodesEqualCanBeEdited() async throws {
        let store = try folder.store(InMemoryRemote<Unstable>())
        #expect(try await store.edit(store.add(Unstable())) { $0.part.text = "a" }.part.text == "a")
    }

    private struct Tagged: SyncModel {
        var title = ""
        var tags: Set<String> = []
        static let collectionName = "milestones"
        static let fields: [Field<Self>] = [Field("Title", \.title, .renamedFrom("title")), Field("tags", \.tags)]
    }

    @Test func afterAFieldIsAddedAnEditOfItMergesAndAQueuedDeleteIsSent() async throws {
        let old = try folder.store(InMemoryRemote([Milestone(title: "a"), Milestone(title: "b")]))
        try await old.sync()
        try await old.delete(Reference<Milestone>("2"))
        let server = InMemoryRemote([Tagged(title: "a", tags: ["theirs"]), Tagged(title: "b", tags: ["x"])])
        let store = try folder.store(server)
        try await store.edit(Reference<Tagged>("1")) { $0.tags.insert("mine") }
        try await store.sync()
        #expect(await server.records.map(\.value) == [Tagged(title: "a", tags: ["mine", "theirs"])])
    }
}
