import StrataSync
import Testing

@testable import StrataTestSupport

struct WriteTests {
    @Test func idsNeverChangeAndARemoteSeesOnlyTheServersIDs() async throws {
        let device = try Device()
        let store = device.store
        let spring = try await store.add(Milestone(title: "Spring"))
        let roof = try await store.add(Ticket(title: "Roof", milestone: spring.id))
        let door = try await store.add(Ticket(title: "Door", related: [roof.id]))
        #expect(roof.serverID == nil)
        try await store.sync()
        #expect(
            await device.serverValues == [
                Ticket(title: "Roof", milestone: Reference("1")), Ticket(title: "Door", related: [Reference("1")]),
            ])
        let rows = try await store.fetch(Query<Ticket>())
        #expect(rows.map(\.id) == [roof.id, door.id])
        #expect(rows.map(\.value) == [roof.value, door.value])
        #expect(rows.map(\.serverID) == ["1", "2"])
        #expect(try await store.fetch(Query<Ticket>(\.milestone == spring.id)).map(\.id) == [roof.id])
        #expect(try await store.fetch(Query<Ticket>(\.milestone != spring.id)).map(\.id) == [door.id])
        #expect(try await store.edit(roof) { $0.isOpen = false }.isPending)
    }

    @MainActor @Test func editsFromTheMainActorKeepTheirOrder() async throws {
        let device = try Device([Ticket()])
        let row = try await device.first()
        let edits = (1...30).map { number in
            Task {
                try await device.store.edit(row) { ticket in
                    MainActor.assertIsolated()
                    ticket.title += "\(number) "
                }
            }
        }
        for edit in edits { _ = try await edit.value }
        #expect(try await device.store.fetch(row.id)?.title == (1...30).map { "\($0) " }.joined())
    }

    @Test func aValueThatStaysOnTheDeviceReachesCreateAndSurvivesAPull() async throws {
        let device = try Device()
        let row = try await device.store.add(Ticket(file: "/a.png"))
        try await device.store.sync()
        #expect(await device.serverValues.map(\.file) == ["/a.png"])
        await device.tickets.change("1") { ($0.title, $0.file) = ("new", nil) }
        try await device.store.sync()
        #expect(try await device.store.fetch(row.id)?.value == Ticket(title: "new", file: "/a.png"))
        #expect(try await !device.store.edit(row) { $0.file = "/b.png" }.isPending)
    }

    @Test func aRowThatIsDeletedBeforeItIsSentNeverReachesTheServer() async throws {
        let device = try Device()
        let row = try await device.store.add(Ticket())
        try await device.store.delete(row)
        #expect(try await device.store.status().unsentWrites == 0)
        await #expect(throws: SyncStoreError.noSuchRow(row.id.id)) {
            try await device.store.edit(row) { $0.title = "x" }
        }
    }

    @Test func anObserverGetsTheCurrentRowsAndThenOnlyChanges() async throws {
        let device = try Device()
        var rows = device.store.observe(Query<Ticket>(\.isOpen == true)).makeAsyncIterator()
        #expect(try await rows.next() == [])
        try await device.store.add(Ticket(isOpen: false))
        try await device.store.add(Milestone())
        let open = try await device.store.add(Ticket(title: "open"))
        #expect(try await rows.next() == [open])
        try await device.store.sync()
        #expect(try await rows.next()?.map(\.isPending) == [false])
        try await device.store.erase()
        #expect(try await rows.next() == [])
    }

    @Test func erasingRefusesToLoseAWriteAndThenLeavesNoData() async throws {
        let device = try Device()
        try device.folder.write("other.txt", "kept")
        try await device.store.add(Ticket(title: "secret"))
        await #expect(throws: SyncStoreError.unsentWrites(1)) { try await device.store.erase() }
        await device.tickets.setOffline(true)
        let syncing = Task { try await device.store.keepSyncing() }
        _ = try await device.store.observeStatus().first { $0.lastError != nil }
        try await device.store.erase(discardingUnsentWrites: true)
        try await syncing.value
        #expect(device.folder.entries.contains("other.txt"))
        #expect(try await device.store.count(Query<Ticket>()) == 0)
        #expect(try await device.store.add(Ticket()).isPending)
    }
}
