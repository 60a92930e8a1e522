import Foundation
import Testing

@testable import StrataTestSupport

struct BulkTests {
    let rows = "name,price,category\nAtlas,10,books\nBread,3,food\nCanon,20,books\n"

    @Test func aScriptNeedsYesAndADryRunOnlyShows() async throws {
        let machine = try await Machine.registered()
        try await machine.importing(rows)
        let edit = "items edit --where category=books --where 'price<15' price+=10% tags+=sale"
        #expect(try await machine.run(edit).status == 2)
        #expect(
            try await machine.succeed(edit + " --dry-run").contains(
                " · price: 10.00 → 11.00 · tags: (none) → sale"))
        #expect(try await machine.prices() == ["Atlas 10.00", "Bread 3.00", "Canon 20.00"])
        try await machine.succeed(edit + " --yes")
        try await machine.succeed(
            "--yes", input: "items list\nitems edit @1,3 price-=1\nitems delete @2-2\nitems edit Canon price+=1")
        #expect(try await machine.prices() == ["Atlas 10.00", "Canon 20.00"])
    }

    @Test func undoTakesBackTheLastCommandThatWroteAndSparesAnEditedRecord() async throws {
        let setup = try await Setup()
        let machine = setup.machine
        try await machine.importing(rows)
        #expect(try await machine.run("orders add customer=A item=none").status == 3)
        try await setup.other().succeed("--yes", input: "items edit Bread price=4")
        #expect(try await machine.run("undo --yes").errors.contains("“Bread” · edited"))
        #expect(try await machine.prices() == ["Bread 4.00"])
        #expect(try await machine.run("undo --yes").status == 6)
    }

    @Test func undoObeysACollectionsRule() async throws {
        let machine = try await Machine.registered()
        try await machine.importing(rows)
        try await machine.succeed("", input: "orders add customer=Corner item=Atlas status=paid\norders ship Corner")
        #expect(try await machine.run("undo --yes").status == 3)
    }

    @Test func retryNeverRaisesAPriceThatWasRaisedSince() async throws {
        let machine = try await Machine.registered()
        try await machine.importing(rows)
        let edit = "items edit --where name=atlas price+=1 --yes"
        try await machine.succeed("fault status 403 --times 1")
        #expect(try await machine.run(edit).status == 5)
        try await machine.succeed(edit)
        #expect(try await machine.run("retry").status == 7)
        #expect(try await machine.prices().first == "Atlas 11.00")
    }

    @Test(arguments: ["items edit --where 'price>0' price+=1 --yes", "undo --yes"])
    func aKilledJobIsFinishedBySyncWithEachRecordWrittenOnce(command: String) async throws {
        let setup = try await Setup()
        let machine = setup.machine
        try await machine.importing("name,price\n" + (1...1_200).map { "N\($0),1\n" }.joined())
        if command == "undo --yes" { try await machine.succeed("items edit --where 'price>0' price=5 --yes") }
        let latch = Latch()
        setup.gateway.apply { request, forward in
            let reply = forward()
            if request.path.hasSuffix("/batch") { latch.hold() }
            return reply.answer
        }
        let job = try machine.start(command)
        try await latch.waitUntilHeld()
        job.send(SIGKILL)
        try await job.end()
        latch.release()
        try await machine.succeed("sync")
        let written = try await setup.other().succeed("export --columns price,version").split(separator: "\n")
            .dropFirst()
        #expect(written.count == 1_200 && Set(written) == [command == "undo --yes" ? #""1.00","3""# : #""2.00","2""#])
    }

    @Test func helpExplainsEveryOption() async throws {
        let help = try await Machine().succeed("--json help")
        #expect(help.contains(#""usage":"--skip-bad","summary":"Skip"#) && !help.contains(#""summary":"""#))
    }
}
