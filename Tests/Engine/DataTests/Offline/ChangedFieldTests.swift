import EngineSync
import StrataFakes
import StrataSyncSQLite
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDomain
@testable import StrataTestSupport

/// A later build has renamed a field, or has given it another type, while writes were queued.
struct ChangedFieldTests {

    private struct Earlier: RecordFields {
        var name = "", notes = "", size = 0
        static let fields: [Field<Self>] = [Field("name", \.name), Field("notes", \.notes), Field("size", \.size)]
        static let collection = CollectionName("part", plural: "parts")
        static let schema = Schema(Self.self)
    }

    private struct Renamed: RecordFields {
        var name = "", details = "", size = 0
        static let fields: [Field<Self>] = [Field("name", \.name), Field("details", \.details), Field("size", \.size)]
        static let collection = Earlier.collection
        static let schema = Schema(Self.self)
    }

    private struct Priced: RecordFields {
        var name = "", notes = "", size = Price.zero
        static let fields: [Field<Self>] = [Field("name", \.name), Field("notes", \.notes), Field("size", \.size)]
        static let collection = Earlier.collection
        static let schema = Schema(Self.self)
    }

    private struct Worded: RecordFields {
        var name = "", notes = "", size = ""
        static let fields: [Field<Self>] = [Field("name", \.name), Field("notes", \.notes), Field("size", \.size)]
        static let collection = Earlier.collection
        static let schema = Schema(Self.self)
    }

    /// `notes` is renamed, and says so. `size` is gone, and `colour` is new.
    private struct Later: RecordFields {
        var name = "", details = "", colour = "red"
        static let fields: [Field<Self>] = [
            Field("name", \.name), Field("details", \.details, .renamedFrom("notes")), Field("colour", \.colour),
        ]
        static let collection = Earlier.collection
        static let schema = Schema(Self.self)
    }

    private struct Long: RecordFields {
        var story = ""
        static let fields: [Field<Self>] = [Field("story", \.story, .longText)]
        static let collection = CollectionName("tale", plural: "tales")
        static let schema = Schema(Self.self)
    }

    private struct Short: RecordFields {
        var story = ""
        static let fields: [Field<Self>] = [Field("story", \.story)]
        static let collection = Long.collection
        static let schema = Schema(Self.self)
    }

    let folder = TemporaryFolder()
    let server = FakeServer()

    /// Entry 1 adds a part with notes and a size, and entry 2 edits another's name only.
    init() throws {
        let earlier = open(Earlier.schema)
        let stored = Record.sample("1", Earlier(name: "Old", notes: "Stays", size: 3))
        try earlier.copies[0].apply([.upsert(stored.erased)])
        try earlier.copies[0].updateState { $0 = CopyState(cursor: "9", isComplete: true, asOf: .now) }
        _ = try earlier.outbox.enqueue(
            .creating(FieldValues(Earlier(name: "New", notes: "Fragile", size: 8))), key: "k")
        _ = try earlier.outbox.enqueue(
            .edit(stored.erased, to: stored.changed { $0.name = "Mine" }.erased.fields), key: "l")
        earlier.close()
    }

    private func open(_ schema: Schema) -> AccountDatabase {
        AccountDatabase(
            folder: folder.path, writersLock: folder.path + "/lock", schemas: [schema], idOrder: .asText
        ) { true }
    }

    private func engine(_ schema: Schema) -> SyncEngine {
        let database = open(schema)
        let device = FakeDevice(server: server, schemas: [schema])
        return SyncEngine(
            remotes: device.engine().remotes, batches: nil, copies: database.copies, outbox: database.outbox,
            commands: SQLiteCommandLog(database), archive: device, mode: .never, clock: ContinuousClock())
    }

    @Test(arguments: [(Renamed.schema, "notes", "Fragile"), (Priced.schema, "size", "8"), (Worded.schema, "size", "8")])
    func aWriteThatNoLongerFitsIsParkedWithItsInput(schema: Schema, field: String, text: String) async throws {
        let engine = engine(schema)
        let mismatch = AppError.invalid(field, .input(.noLongerFits(text)))
        #expect(
            try engine.outbox.entries(from: 0, limit: 9).map(\.state) == [
                .rejected(.invalid(field, .noLongerFits(text))), .queued,
            ])
        #expect(try !engine.store.collections[0].copy.state().isComplete)
        await #expect(throws: AppError.engine(.parked(entry: 1, reason: mismatch))) {
            try await DefaultOutboxUseCase(engine: engine).retry(1)
        }
        #expect(await server.applied.isEmpty)
    }

    @Test func valuesFollowARenamedFieldAndThoseOfARemovedOneWaitForTheUser() async throws {
        let engine = engine(Later.schema)
        let stored = try #require(try engine.store.collections[0].copy.record(withID: "1"))
        #expect(Later.schema.fields.map { stored.fields[$0] } == [.text("Mine"), .text("Stays"), .unknown])
        let mismatch = SyncError.invalid("size", .noLongerFits("8"))
        #expect(try engine.outbox.entries(from: 0, limit: 9).map(\.state) == [.rejected(mismatch), .queued])
        let saved = try await DefaultOutboxUseCase(engine: engine).resolve(1, for: .theirs)
        #expect(saved.record.map(Record<Later>.init)?.fields.details == "Fragile")
    }

    @Test func aLongTextCanBecomeAShortOne() throws {
        _ = try open(Long.schema).outbox.enqueue(.creating(FieldValues(Long(story: "Once"))), key: "m")
        let later = open(Short.schema)
        try later.copies[0].apply([.upsert(Record.sample("1", Short(story: "Twice")).erased)])
        let entry = try #require(try later.outbox.entry(3))
        #expect(entry.state == .queued && entry.write.mine == FieldValues(Short(story: "Once")))
    }

    @Test func anEditThatIsOlderThanAFieldIsBasedAnewBeforeItIsSent() async throws {
        let engine = engine(Later.schema)
        let theirs = Record.sample("1", Later(name: "Old", details: "Stays", colour: "blue")).erased
        await server.put(.upsert(theirs), in: Later.collection)
        _ = try await DefaultOutboxUseCase(engine: engine).retry(2)
        #expect(
            await server.applied.last?.after?.fields
                == FieldValues(Later(name: "Mine", details: "Stays", colour: "blue")))
        #expect(try engine.outbox.entry(2) == nil)
    }

    @Test func aRetypedValueIsCorrectedInPlace() async throws {
        let engine = engine(Priced.schema)
        let parts = DefaultRecordUseCase<Priced>(
            repository: OfflineRecordRepository.all(in: engine)[0])
        let id = try #require(try engine.outbox.entry(1)).write.base.id
        let saved = try await parts.edit(id, shown: nil, ["size": "8"]).record
        #expect(saved?.fields == Priced(name: "New", notes: "Fragile", size: try Price(typed: "8")))
        #expect(await server.applied.count == 1)
    }

    @Test func itLeavesOnceItsValueHasBeenTypedAnew() async throws {
        let engine = engine(Renamed.schema)
        let parts = DefaultRecordUseCase<Renamed>(
            repository: OfflineRecordRepository.all(in: engine)[0])
        let id = try #require(try engine.outbox.entry(1)).write.base.id
        await #expect(
            throws: AppError.engine(.parked(entry: 1, reason: .invalid("notes", .input(.noLongerFits("Fragile")))))
        ) {
            try await parts.edit(id, shown: nil, ["size": "9"])
        }
        #expect(
            try await parts.edit(id, shown: nil, ["details": "Fragile"]).record?.fields
                == Renamed(name: "New", details: "Fragile", size: 9))
    }

    @Test func orOnceTheUserGivesThatValueUp() async throws {
        let saved = try await DefaultOutboxUseCase(engine: engine(Priced.schema)).resolve(1, for: .theirs)
        #expect(saved.record.map(Record<Priced>.init)?.fields == Priced(name: "New", notes: "Fragile"))
    }
}
