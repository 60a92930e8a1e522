import StrataSyncCore
import StrataSyncSQLite
import StrataSyncTesting
import Testing

@testable import StrataTestSupport

struct OpaqueVersionTests {
    /// Runs `meanwhile` after the server has made a page, and before the client gets it.
    private struct SlowPages: RecordServer {
        let base: any RecordServer
        let meanwhile: @Sendable () async throws -> Void

        var schema: Schema { base.schema }
        var guarantees: ServerGuarantees { base.guarantees }

        func page(at position: PagePosition, size: Int) async throws -> Page<AnyRecord> {
            let page = try await base.page(at: position, size: size)
            try await meanwhile()
            return page
        }

        func record(withID id: String) async throws -> AnyRecord { try await base.record(withID: id) }
        func send(_ write: Write, key: String) async throws -> AnyRecord? { try await base.send(write, key: key) }
        func feed(after cursor: String?, limit: Int) throws -> Page<Change> { throw SyncError.noFeed }
        func canResendCreate(key: String) -> Bool { true }
    }

    let folder = TemporaryFolder()

    private func database() -> AccountDatabase {
        AccountDatabase(
            folder: folder.path, writersLock: folder.path + "/lock", schemas: [Sample.folders], idOrder: .asNumbers
        ) { true }
    }

    @Test func aPageThatWasRequestedBeforeAWritesReplyDoesNotOverwriteThatRow() async throws {
        let other = Device(server: ServerKind.opaqueVersionsWithNoFeed.make())
        try other.add("Old")
        _ = try await other.core.sync()
        let database = database()
        let (server, copy) = (other.server.collection(Sample.folders), database.copies[0])
        let core = SyncCore(collections: [(server, copy)], outbox: database.outbox, archive: other)
        _ = try await core.sync()
        let old = try #require(try copy.record(withID: "1"))
        try core.writer.enqueue(.edit(old, to: FieldValues(Sample.folders) { _ in .text("New") }))

        let slow = SlowPages(base: server) { _ = try await core.sender.sendAll() }
        try await SyncCore(collections: [(slow, copy)], outbox: database.outbox, archive: other).puller.refresh(
            Sample.folders.name)
        #expect(try copy.record(withID: "1")?.title == "New")
        #expect(try copy.state().restores == 0)
    }

    @Test func aWriteThatIsBasedOnARowWithNoTagIsSentWithTheServersTag() async throws {
        let device = Device(server: ServerKind.opaqueVersions.make())
        try device.add("Old")
        _ = try await device.core.sync()
        var row = try #require(try device.records(in: Sample.folders).first)
        row.versionTag = nil
        try device.edit(row, field: 0, to: "New")

        #expect(try await device.core.sync().sending.problems == [])
        #expect(await device.server.records(in: Sample.folders.name).map(\.title) == ["New"])
    }

    @Test func aTagIsStoredWithItsRecordAndWithAQueuedWrite() throws {
        var record = Write.creating(FieldValues(Sample.folders) { _ in .text("A") }).base
        (record.id, record.version, record.versionTag) = ("1", 1, #"W/"a b""#)
        let first = database()
        try first.copies[0].apply([.upsert(record)])
        _ = try first.outbox.enqueue(.delete(record), key: "k")
        first.close()

        let reopened = database()
        #expect(try reopened.copies[0].confirmedRecord(withID: "1") == record)
        #expect(try reopened.outbox.entry(1)?.write.base.versionTag == record.versionTag)
    }
}
