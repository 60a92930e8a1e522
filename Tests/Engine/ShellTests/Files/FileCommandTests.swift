import StrataShopDomain
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain

@MainActor
struct FileCommandTests {
    let shell = TestShell()
    let device = FakeDevice()
    let files = FakeRecordFiles(rows: [["name": "Jug", "price": "2"]], existing: .other)

    private var commands: [any CommandGroup] {
        [
            ImportCommand(
                importing: { _ in DefaultImportUseCase(engine: device.engine(.never), files: files, origin: "here") },
                schemas: [ItemFields.schema]),
            ExportCommand(
                exporting: { _ in DefaultExportUseCase(engine: device.engine(.never), files: files) },
                schemas: [ItemFields.schema]),
        ]
    }

    @Test(arguments: [
        ("import in.csv --set colour=red", "  set: "), ("import in.csv --map colour=name", "  map: "),
        ("export --where price", "  where: "),
    ])
    func aBadOptionIsNamedAsTheUserTypedIt(line: String, detail: String) async {
        #expect(await shell.run(line, with: commands).screen.contains(detail))
    }

    @Test(arguments: [("--dry-run", 0), ("", 1)])
    func anImportWritesUnlessItIsADryRun(option: String, count: Int) async {
        #expect(await shell.run("import in.csv " + option, with: commands).status == 0)
        #expect(await device.server.items.count == count)
    }

    @Test func anExportDoesNotReplaceAnotherFileUnasked() async {
        #expect(await shell.run("export notes.csv", with: commands).status == 2)
        #expect(files.written == nil)
        #expect(await shell.run("export notes.csv --yes", with: commands).status == 0)
        #expect(files.written == [])
    }
}
