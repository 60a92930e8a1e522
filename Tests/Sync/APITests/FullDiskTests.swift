import Foundation
import StrataSync
import Testing

/// A limit on the size of files stands in for a full disk. It applies to a whole process, so each test has its own.
struct FullDiskTests {
    private static let longTitle = String(repeating: "x", count: 2_000_000)

    private static func setDisk(isFull: Bool) {
        signal(SIGXFSZ, SIG_IGN)
        var limit = rlimit(rlim_cur: isFull ? 1 << 20 : 1 << 30, rlim_max: 1 << 30)
        #if os(Linux)
            setrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
        #else
            setrlimit(RLIMIT_FSIZE, &limit)
        #endif
    }

    @Test func aWriteFailsClearlyAndChangesNothing() async {
        await #expect(processExitsWith: .success) {
            let (device, title) = (try Device([Ticket(title: "a")]), FullDiskTests.longTitle)
            let row = try await device.first()
            FullDiskTests.setDisk(isFull: true)
            await #expect(throws: SyncStoreError.diskFull) { try await device.store.add(Ticket(title: title)) }
            await #expect(throws: SyncStoreError.diskFull) { try await device.store.edit(row) { $0.title = title } }
            #expect(try await device.store.fetch(Query<Ticket>()) == [row])
            #expect(try await device.store.status().unsentWrites == 0)
        }
    }

    @Test func aSyncFailsClearlyAndContinuesWhenThereIsSpace() async {
        await #expect(processExitsWith: .success) {
            let (device, title) = (try Device([Ticket(title: "a")]), FullDiskTests.longTitle)
            try await device.store.edit(try await device.first()) { $0.title = "b" }
            await device.tickets.insert(Ticket(title: title))
            FullDiskTests.setDisk(isFull: true)
            await #expect(throws: SyncStoreError.diskFull) { try await device.store.sync() }
            FullDiskTests.setDisk(isFull: false)
            try await device.store.sync()
            #expect(try await device.store.fetch(Query<Ticket>()).map(\.title.count) == [1, title.count])
            #expect(await device.serverValues.first?.title == "b")
        }
    }
}
