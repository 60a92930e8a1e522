import StrataShopDomain
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain

struct FileUseCaseTests {
    let device = FakeDevice(
        server: FakeServer([.sample("a", name: "Lamp", cents: 1_000), .sample("b", name: "Vase", cents: 3_000)]))

    private func importer(_ rows: RecordInput...) -> DefaultImportUseCase {
        DefaultImportUseCase(engine: device.engine(.never), files: FakeRecordFiles(rows: rows), origin: "here")
    }

    @Test func everyBadRowIsNamedAndNothingIsWritten() async {
        let rows = importer(["name": "Jug", "price": "1"], ["name": "", "price": "1"], ["name": "Cup", "price": "x"])
        await #expect(
            throws: AppError.invalidInput([
                FieldError("name", .required, row: 3),
                FieldError("price", .file(.badCell("x", rows: 1, reason: .notAPrice)), row: 4),
            ])
        ) {
            try await rows.plan("in.csv", ImportOptions())
        }
        #expect(await device.server.applied.isEmpty)
    }

    @Test func aNameThatExistsNeedsAChoiceAndCanUpdateItsRecord() async throws {
        let rows = importer(["name": "lamp", "price": "5"], ["name": "Jug", "price": "1"])
        let undecided = try await rows.plan("in.csv", ImportOptions())
        await #expect(throws: AppError.invalid("match", .required)) { try await rows.run(undecided) }
        _ = try await rows.run(try rows.plan(undecided, match: .field("name")))
        #expect(await device.server.items.map(\.fields.price.cents) == [500, 3_000, 100])
    }

    @Test func anExportHoldsTheServersRecordsThatMatch() async throws {
        let files = FakeRecordFiles()
        let report = try await DefaultExportUseCase(engine: device.engine(.never), files: files)
            .export(nil, to: "out.csv", format: nil, selection: ExportSelection(conditions: ["price>20"]))
        #expect(files.written?.map(\.title) == ["Vase"])
        #expect(!report.isWhole)
    }

    @Test func anExportInAScriptWritesNothingDuringAnOutage() async {
        let files = FakeRecordFiles()
        await device.server.setDown(true)
        await #expect(throws: FakeServer.outage) {
            try await DefaultExportUseCase(engine: device.engine(.never), files: files).export(
                nil, to: "out.csv", format: nil)
        }
        #expect(files.written == nil)
    }
}
