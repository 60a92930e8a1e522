import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

extension FakeDevice {
    private func files(_ origin: String) -> LocalRecordFiles {
        LocalRecordFiles(marks: ExportMarks(origin: origin, hasVersions: true))
    }

    func importer(origin: String = "here", _ mode: OfflineMode = .never) -> DefaultImportUseCase {
        DefaultImportUseCase(engine: engine(mode), files: files(origin), origin: origin)
    }

    func exporter(origin: String = "here") -> DefaultExportUseCase {
        DefaultExportUseCase(engine: engine(.never), files: files(origin))
    }

    @discardableResult
    func importing(
        _ path: String, origin: String = "here", mode: OfflineMode = .never,
        _ choose: (inout ImportOptions) -> Void = { _ in }
    ) async throws -> ImportPlan {
        var options = ImportOptions(collection: path.hasSuffix("orders.csv") ? "orders" : nil)
        choose(&options)
        let plan = try await importer(origin: origin, mode).plan(path, options)
        if let problem = try await importer(origin: origin, mode).run(plan).problem { throw problem }
        return plan
    }
}

/// An export is a backup: each row finds its own record, or brings it back once.
struct RestoreFromFileTests {
    let folder = TemporaryFolder()
    let device = FakeDevice.shop()
    var server: FakeServer { device.server }

    private func export(_ collection: String, _ selection: ExportSelection = ExportSelection()) async throws -> String {
        let path = "\(folder.path)/\(collection).csv"
        _ = try await device.exporter().export(collection, to: path, format: nil, selection: selection)
        return path
    }

    private func deleteEverything() async throws {
        for collection in [OrderFields.collection, ItemFields.collection] {
            _ = try await device.bulk().run(device.bulk().plan(BulkRequest(collection, .matching([]), adjustment: nil)))
        }
    }

    @Test func ordersFollowTheirItemsToAnotherServer() async throws {
        for name in ["Cap", "Tea"] { try await device.addItem(name) }
        try await device.addOrder("Ann", of: "Cap")
        try await device.addOrder("Bob", of: "Tea")
        let other = FakeDevice.shop()
        try await other.addItem("Tea")
        try await other.importing(export("items"), origin: "there") { $0.match = .field("name") }
        try await other.importing(export("orders"), origin: "there")
        #expect(await other.server.orderLines == ["Ann Cap", "Bob Tea"])
    }

    @Test func aLostItemAndItsOrdersReturnBesideTheOneThatHasItsID() async throws {
        await server.makeBackup()
        try await device.addItem("Lost")
        try await device.addOrder("Ann", of: "Lost")
        let (items, orders) = (try await export("items"), try await export("orders"))
        _ = try await device.orders(.always).add(["customer": "Queued", "item": "Lost"])
        await server.restoreBackup()
        try await FakeDevice.shop(server).addItem("New")
        for path in [items, orders] { try await device.importing(path) { $0.overwrites = true } }
        #expect(await server.prices == ["New 1.00", "Lost 1.00"])
        #expect(await server.orderLines == ["Queued Lost", "Ann Lost"])
    }

    @Test(arguments: [nil, ImportOptions.Match.field("name")])
    func aNamesakeThatHasItsOwnRowIsLeftAlone(match: ImportOptions.Match?) async throws {
        let first = try await device.addItem("Cap", price: "1")
        try await device.addItem("Cap", price: "2")
        let path = try await export("items")
        _ = try await device.inScript.delete(first)
        try await device.importing(path) { ($0.overwrites, $0.match) = (true, match) }
        #expect(await server.prices == ["Cap 2.00", "Cap 1.00"])
    }

    @Test func aSecondMachineDoublesNothing() async throws {
        try await device.addItem("Cap")
        for _ in 1...2 { try await device.addOrder("Ann", of: "Cap") }
        let paths = [try await export("items"), try await export("orders")]
        try await deleteEverything()
        for machine in [device, .shop(server)] {
            for path in paths { try await machine.importing(path) { $0.overwrites = true } }
        }
        #expect(await server.orderLines == ["Ann Cap", "Ann Cap"])
    }

    @Test func aQueuedRestoreThatIsRunAgainBringsBackWhatWasLostSince() async throws {
        let items = [try await device.addItem("A"), try await device.addItem("B")]
        let path = try await export("items")
        _ = try await device.inScript.delete(items[0])
        try await device.importing(path, mode: .always) { $0.overwrites = true }
        await server.put(.delete(id: items[1].id))
        try await device.importing(path) { $0.overwrites = true }
        #expect(await server.prices == ["A 1.00", "B 1.00"])
    }

    @Test func aValueThatOnlyTheServerAllowsIsRestored() async throws {
        await server.put(.sample(category: "garden"))
        let path = try await export("items")
        try await deleteEverything()
        try await device.importing(path) { $0.overwrites = true }
        #expect(await server.items.map(\.fields.category) == ["garden"])
    }

    @Test func aRowWithNoVersionRevertsNoEdit() async throws {
        let item = try await device.addItem("Cap")
        let path = try await export("items", ExportSelection(columns: ["id", "name", "price", "origin"]))
        await server.put(item.changed { $0.name = "Theirs" })
        await #expect(throws: AppError.engine(.importedRows([FieldError("version", .file(.noVersion), row: 2)]))) {
            try await device.importing(path)
        }
    }

    @Test(arguments: [FileFormat.csv, .excel, .json, .jsonl])
    func onlyAWholeExportOfTheSameOriginStandsInForOne(format: FileFormat) async throws {
        await server.put(.sample())
        let path = folder.path + "/backup"
        let part = ExportSelection(columns: ["id", "name", "origin"])
        _ = try await device.exporter(origin: "s123").export(nil, to: path, format: format)
        #expect(
            try device.exporter(origin: "s123").existingFile(at: path, for: nil, selection: ExportSelection())
                == .earlierExport)
        #expect(
            try device.exporter(origin: "s456").existingFile(at: path, for: nil, selection: ExportSelection()) == .other
        )
        #expect(
            try device.exporter(origin: "s123").existingFile(at: path, for: "orders", selection: ExportSelection())
                == .other)
        for selection in [part, ExportSelection(conditions: ["price>1"])] {
            #expect(
                try device.exporter(origin: "s123").existingFile(at: path, for: nil, selection: selection) == .other)
        }
    }

    @Test func anExportCountsThePicturesThatItLacks() async throws {
        var item = ItemRecord.sample()
        item.imageURL = "/lamp.png"
        await server.put(item)
        #expect(try await device.exporter().export(nil, to: folder.path + "/out", format: nil).pictures == 1)
    }

    @Test func forExcelALongNumberIsMarkedAsText() async throws {
        await server.put(.sample(name: "4006381333931", description: "40063813339"))
        let selection = ExportSelection(columns: ["name", "price", "description"])
        _ = try await device.exporter().export(nil, to: folder.path + "/out.csv", format: .excel, selection: selection)
        #expect(try folder.read("out.csv").hasSuffix(#""'4006381333931","10.00","40063813339"\#n"#))
        let other = FakeDevice.shop()
        try await other.importing(folder.path + "/out.csv")
        #expect(await other.server.prices == ["4006381333931 10.00"])
    }
}
