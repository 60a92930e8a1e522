import StrataDomain
import StrataShopDomain
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataTerminal

@MainActor
struct BulkCommandTests {
    let shell = TestShell()
    let device = FakeDevice(
        server: FakeServer([.sample("a", name: "Lamp", cents: 1_000), .sample("b", name: "Vase", cents: 3_000)]))

    private var groups: [any CommandGroup] {
        let bulk = DefaultBulkUseCase(engine: device.engine(.never))
        var items = shell.commands(shell.items)
        items.extendingWrites = BulkCommands.extending { _ in bulk }
        return [
            items,
            UndoCommand(
                topic: "Items", undo: { _ in DefaultUndoUseCase(engine: device.engine(.never)) }, bulk: { _ in bulk }),
        ]
    }

    private var cents: [Int] { get async { await device.server.items.map(\.fields.price.cents) } }

    @Test(arguments: [("", 2, 1_000), ("--dry-run", 0, 1_000), ("--yes", 0, 1_100)])
    func anEditOfManyShowsItsChangesAndNeedsAYes(option: String, status: Int32, lamp: Int) async {
        let result = await shell.run("items edit --where price<20 price+=10% " + option, with: groups)
        #expect(result.screen.contains("10.00 → 11.00"))
        #expect(result.status == status)
        #expect(await cents == [lamp, 3_000])
    }

    @Test func undoGoesBackOneCommand() async {
        let result = await shell.run(
            "items edit --where price<20 price=1 --yes", "undo --yes", "undo --yes", with: groups)
        #expect(result.screen.contains("Took back 1 write.\nThere is nothing to undo."))
        #expect(await cents == [1_000, 3_000])
    }
}
