import Foundation
import Testing

@testable import StrataSync
@testable import StrataSyncSQLite

/// SQLite reports a database that has reached its page limit as a full disk.
struct FullDiskTests {
    private let longTitle = String(repeating: "x", count: 100_000)

    private func setDisk(of store: SyncStore, isFull: Bool) throws {
        try store.database.account.read { try $0.execute("PRAGMA max_page_count = \(isFull ? 1 : 1_000_000)") }
    }

    @Test func aWriteFailsClearlyAndChangesNothing() async throws {
        let device = try Device([Ticket(title: "a")])
        let row = try await device.first()
        try setDisk(of: device.store, isFull: true)
        await #expect(throws: SyncStoreError.diskFull) { try await device.store.add(Ticket(title: longTitle)) }
        await #expect(throws: SyncStoreError.diskFull) { try await device.store.edit(row) { $0.title = longTitle } }
        #expect(try await device.store.fetch(Query<Ticket>()) == [row])
        #expect(try await device.store.status().unsentWrites == 0)
    }

    @Test func aSyncFailsClearlyAndContinuesWhenThereIsSpace() async throws {
        let device = try Device([Ticket(title: "a")])
        try await device.store.edit(try await device.first()) { $0.title = "b" }
        await device.tickets.insert(Ticket(title: longTitle))
        try setDisk(of: device.store, isFull: true)
        await #expect(throws: SyncStoreError.diskFull) { try await device.store.sync() }
        try setDisk(of: device.store, isFull: false)
        try await device.store.sync()
        #expect(try await device.store.fetch(Query<Ticket>()).map(\.title) == ["b", longTitle])
        #expect(await device.serverValues.map(\.title) == ["b", longTitle])
    }
}
