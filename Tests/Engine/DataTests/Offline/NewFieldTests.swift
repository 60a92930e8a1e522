import StrataDomain
import StrataFakes
import StrataSyncSQLite
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataTestSupport

/// A later build has one more field than the one that stored the data.
struct NewFieldTests {
    private struct EarlierFields: RecordFields {
        var name = ""

        static let fields: [Field<Self>] = [Field("name", \.name, .required)]
        static let collection = SpecimenFields.collection
        static let schema = Schema(Self.self)
    }

    let folder = TemporaryFolder()

    private func open(_ schema: Schema) -> AccountDatabase {
        AccountDatabase(
            folder: folder.path, writersLock: folder.path + "/lock", schemas: [schema], idOrder: .asText
        ) { true }
    }

    @Test func oldRowsAndQueuedWritesOpenAndTheDefaultIsNeverSent() async throws {
        let earlier = open(EarlierFields.schema)
        let stored = Record.sample("1", EarlierFields(name: "Old"))
        try earlier.copies[0].apply([.upsert(stored.erased)])
        try earlier.copies[0].updateState { $0 = CopyState(cursor: "9", isComplete: true, asOf: .now) }
        _ = try earlier.outbox.enqueue(.edit(stored.erased, to: FieldValues(EarlierFields(name: "Mine"))), key: "k")
        earlier.close()

        let later = open(SpecimenFields.schema)
        #expect(try !later.copies[0].state().isComplete)
        #expect(try later.copies[0].record(withID: "1").map(Record<SpecimenFields>.init)?.fields.name == "Mine")
        let write = try #require(try later.outbox.entry(1)).write
        var theirs = SpecimenFields()
        theirs.name = "Old"
        theirs.count = 7
        guard case .rebased(let merged) = Merge(write, theirs: Record.sample("1", theirs, version: 2).erased) else {
            throw GaveUp(description: "No merge")
        }
        #expect(
            write.writtenFields.map(\.name) == ["name"] && merged.mine.map(SpecimenFields.init(values:))?.count == 7)
    }
}
