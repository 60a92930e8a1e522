import StrataDomain
import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataShellTestSupport
@testable import StrataShopDomain
@testable import StrataTerminal

@MainActor
struct RecordCommandTests {
    let shell = TestShell()

    @Test func nextAndPrevTurnThePagesAndARowNumberMeansTheLastTable() async {
        let result = await shell.run("items list --per-page 1", "next", "items edit @1 name=Urn", "prev", "prev")
        #expect(result.status == 0 && result.screen.hasSuffix("That was the first page."))
        #expect(shell.items.repository.records.map(\.title) == ["Lamp", "Urn"])
    }

    @Test func aUniqueNameStandsForAnID() async {
        #expect(await shell.run("items show vase").screen.hasPrefix("Vase\nid"))
        shell.items.repository.records.append(ItemRecord.sample("c", name: "Vase").erased)
        #expect(await shell.run("items show vase").status == 3)
    }

    @Test func aConditionThatJoinsTwoIsWrongUsage() async {
        #expect(await shell.run("items list --where 'name~Tea or name~Jam'").status == 2)
    }

    @Test func aDeleteAsksAPersonAndNeedsYesFromAScript() async {
        #expect(await shell.run("items delete a").status == 2)
        #expect(
            await shell.run("items delete a", "n", isPerson: true).screen.contains(
                "Delete “Lamp”? [y/N] \nLeft “Lamp” as it is."))
        #expect(await shell.run("items delete a --yes") == (0, "Deleted “Lamp”."))
    }

    @Test func aNewCollectionHasItsCommandsAndAReferenceMayBeARow() async {
        let specimens = FakeRecordUseCase<SpecimenFields>()
        let result = await shell.run(
            "items list", "specimens add name=A item=@2 active=no", "specimens list --json",
            with: [shell.commands(specimens)])
        #expect(
            result.screen.contains(
                #"{"specimens":[{"id":"new1","name":"A","item":"b c","count":1,"active":false,"day":null,"#))
    }

    @Test(arguments: [
        ("who", "ami "), ("items e", "dit "), ("--json items list --cat", "egory "),
        ("items list --category b", "ooks "),
        ("items show b", "\\ c "), ("items show 'b", " c' "), ("items add name=x cat", "egory="),
        ("items edit x category=f", "ood "),
        ("help items del", "ete "),
    ])
    func tabCompletesFromTheTableAndFromWhatWasShown(line: String, insertion: String) async {
        let running = shell.make(FakeConsole(typing: ["items list"], isPerson: false))
        _ = await running.run([])
        #expect(Completer(context: Context(in: running)).complete(line).insertion == insertion)
    }

    @Test func helpListsEachOptionOfACommandOnALineOfItsOwn() async {
        let lines = await shell.run("help items list").screen.split(separator: "\n")
        #expect(lines.first == "items list [OPTIONS]")
        #expect(
            lines.filter { $0.hasPrefix("    --") }.prefix(2) == [
                "    --page N              Show this page.", "    --per-page N          Show this many rows on a page.",
            ])
    }
}
