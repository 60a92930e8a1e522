import Foundation
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataShopDomain
@testable import StrataTestSupport

/// Import and export, with real files and a fake server.
struct FileTests {
    let folder = TemporaryFolder()
    let files = LocalRecordFiles(marks: ExportMarks(origin: "here", hasVersions: true))

    private func importer(_ client: FakeDevice) -> DefaultImportUseCase {
        DefaultImportUseCase(engine: client.engine(.never), files: files, origin: "here")
    }

    @discardableResult
    private func run(
        _ bytes: some Sequence<UInt8>, as name: String = "in.csv", into client: FakeDevice, encoding: String? = nil,
        ids: ImportOptions.BareIDs? = nil
    )
        async throws -> ImportPlan
    {
        let plan = try await importer(client).plan(
            try folder.write(name, bytes), ImportOptions(encoding: encoding, bareIDs: ids))
        if let problem = try await importer(client).run(plan).problem { throw problem }
        return plan
    }

    private func faults(_ text: String, as name: String = "in.csv") async -> [String] {
        let client = FakeDevice(server: FakeServer([.sample(version: 2)]))
        let error = await #expect(throws: AppError.self) { try await run(text.utf8, as: name, into: client) }
        #expect(await client.server.applied.isEmpty && client.store.entries.isEmpty)
        switch (error, error?.engineError) {
        case (.invalidInput(let errors), _), (_, .importedRows(let errors)):
            return errors.map { error in
                let reason = error.reason.cause.fileFault.map { "\($0)" } ?? "\(error.reason.cause)"
                return "\(error.row ?? 0) \(error.field) \(reason.prefix { $0 != "(" })"
            }
        default: return []
        }
    }

    @Test(arguments: FileFormat.allCases)
    func awkwardTextComesBackUnchanged(format: FileFormat) async throws {
        var random = SeededRandom(seed: 7)
        let items = (1...150).map { number in
            let edge = random.pick(["=1+1", "'=x", "007", "@a", "-", "true", "1/2", "x"])
            return ItemRecord.sample(
                "i\(number)", name: (edge + random.text()).trimmed, cents: random.number(0...99_999_999_999),
                description: random.text(),
                tags: (0..<random.number(0...2)).map { edge + random.text() + "\($0)" }, at: number)
        }
        let (home, away) = (FakeDevice(server: FakeServer(items)), FakeDevice(server: FakeServer()))
        let path = folder.path + "/out." + format.rawValue
        _ = try await DefaultExportUseCase(engine: home.engine(.never), files: files).export(nil, to: path, format: nil)

        #expect(
            try await importer(home).plan(path, ImportOptions()).unchanged
                == items.count)
        let moving = DefaultImportUseCase(engine: away.engine(.never), files: files, origin: "there")
        _ = try await moving.run(try await moving.plan(path, ImportOptions()))
        let arrived = await away.server.items.map(\.fields)
        #expect(arrived.count == items.count && items.map(\.fields).filter { !arrived.contains($0) } == [])
    }

    @Test(arguments: [
        "=SUM(A1)", "+1", "-1", "@x", "\t=1", " =1", "007", "1e5", "Jan 5", "March 2020", "12:30 PM", "€5", "TRUE",
    ])
    func whatASpreadsheetWouldRunOrRewriteIsWrittenAsText(text: String) {
        #expect(SpreadsheetCell.guarding(text) == "'" + text)
    }

    @Test(arguments: [
        "name,price\nTé,1234.50", "\u{FEFF}name,price\r\nTé,1234.50\r\n", "name;price\nTé;1.234,50",
        " Price \tNAME\n$1,234.50\tTé",
        "Stock list, May\n\nname,price,shelf\n,,\nTé,\"1,234.50\",B\n\n", "sep=;\nname;price\rTé;1234,5\r",
    ])
    func aFileAsPeopleSaveItGivesTheCleanResult(text: String) async throws {
        let client = FakeDevice(server: FakeServer())
        try await run(text.utf8, into: client)
        #expect(await client.server.items.map(\.fields) == [ItemRecord.sample(name: "Té", cents: 123_450).fields])
    }

    @Test func bytesThatAreNotUTF8NeedTheirEncodingNamed() async throws {
        let (client, bytes) = (FakeDevice(server: FakeServer()), Array("name,price\nT".utf8) + [0xE9] + ",1".utf8)
        await #expect(throws: AppError.invalidInput([FieldError("file", .file(.notText(encoding: "UTF-8")), row: 2)])) {
            try await run(bytes, into: client)
        }
        try await run(bytes, into: client, encoding: "windows-1252")
        #expect(await client.server.items.map(\.fields.name) == ["Té"])
    }

    @Test(arguments: [
        ("name,price\nGood,1\n,1.234\nA,B,2", ["3 name required", "3 price ambiguousNumber", "4 file strayCells"]),
        ("name,price\n\"Open,1\nNext,2", ["2 file brokenQuotes"]), ("Lamp,1", ["0 file noHeader"]),
        ("name,price\nA,1\nB,2\nTotal:,3", ["4 name looksLikeTotal"]),
        ("id,price\n1,2", ["2 id idWithoutOrigin"]),
        ("id,origin,version,price\n1,here,2,2\n1,here,2,3", ["3 id repeated"]),
        ("id,origin,version,price\n1,here,1,2\n9,here,1,2", ["2 version staleVersion", "3 id recordGone"]),
    ])
    func aBadFileWritesNothingAndNamesEachFault(text: String, expected: [String]) async {
        #expect(await faults(text) == expected)
    }

    @Test func deeplyNestedJSONIsRefused() async {
        #expect(
            await faults(String(repeating: "[", count: 100_000) + String(repeating: "]", count: 100_000), as: "in.json")
                == ["1 file notJSON"])
    }

    @Test func aFieldsLimitHoldsFromBothSides() async throws {
        let row = { (size: Int) in "name,price,note\nLamp,1," + String(repeating: "x", count: size) }
        #expect(try await run(row(1 << 20).utf8, into: FakeDevice(server: FakeServer())).ignoredColumns == ["note"])
        #expect(await faults(row(1 << 20 + 1)) == ["2 file cellTooLarge"])
    }

    @Test func tooManyRowsOrBytesAreRefusedBeforeAnyRowIsChecked() async throws {
        #expect(await faults("name,price\n" + String(repeating: "a,\n", count: 1_000_001)) == ["0 file tooManyRows"])
        // The first row ends the check, once the rows have been counted.
        #expect(
            await faults("id,origin\n" + String(repeating: "1,a\n", count: 1_000_000) + "\n\n") == [
                "0 file otherCollection"
            ])
        let path = try folder.write("huge.csv", "")
        truncate(path, 1 << 30 + 1)
        #expect(throws: AppError.invalid("file", .tooLarge(bytes: 1 << 30))) {
            try files.read(path, as: ItemFields.schema, format: .csv, options: ImportOptions())
        }
    }

    @Test func anAbsentColumnKeepsItsValueAndAnEmptyCellClearsIt() async throws {
        let client = FakeDevice(server: FakeServer([.sample(description: "Brass", tags: ["kept"])]))
        try await run("id,description\n1,".utf8, into: client, ids: .match)
        #expect(await client.server.items.map(\.fields) == [ItemRecord.sample(tags: ["kept"]).fields])
    }

    @Test func aRowWhoseItemHasAnUnsentWriteIsAConflict() async throws {
        let client = FakeDevice(server: FakeServer([.sample()]))
        _ = try await client.offline.edit("1", shown: .sample(), ["price": "20"])
        await #expect(throws: AppError.engine(.importedRows([FieldError("id", .file(.hasUnsentWrites), row: 2)]))) {
            try await run("id,price\n1,10".utf8, into: client, ids: .match)
        }
    }

    @Test func aReferenceFromAnotherOriginIsRefused() async throws {
        let client = FakeDevice(server: FakeServer([.sample()]), schemas: [ItemFields.schema, SpecimenFields.schema])
        let path = try folder.write("in.csv", "name,item,origin\nOurs,1,here\nTheirs,1,there\nLost,9,here")
        let error = await #expect(throws: AppError.self) {
            try await importer(client).plan(path, ImportOptions(collection: "specimens"))
        }
        #expect(
            error
                == .invalidInput([
                    FieldError("item", .file(.badCell("1", rows: 1, reason: .file(.foreignReference))), row: 3),
                    FieldError("item", .file(.badCell("9", rows: 1, reason: .input(.noSuchRecord("9")))), row: 4),
                ]))
    }

    @Test func anInterruptedImportIsFinishedAndAFinishedOneIsKnown() async throws {
        let (client, file) = (
            FakeDevice(server: FakeServer()), "name,price\n" + (1...30).map { "Row \($0),1\n" }.joined()
        )
        await client.server.plan(.none, .none, .loseReply, .refuse(FakeServer.outage))
        await #expect(throws: AppError.self) { try await run(file.utf8, into: client) }
        #expect(try await run(file.utf8, into: client).history == .interrupted)
        #expect(await client.server.items.count == 30)
        #expect(
            try await importer(client).plan(folder.path + "/in.csv", ImportOptions())
                .wouldAddAgain)
    }
}
