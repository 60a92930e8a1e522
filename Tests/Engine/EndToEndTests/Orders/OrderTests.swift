import Foundation
import Testing

@testable import StrataTestSupport

struct OrderTests {
    private func orders(of machine: Machine) async throws -> [String] {
        try await (machine.json("orders list --all")["orders"] as? [[String: Any]] ?? []).map {
            "\($0["customer"] ?? "") \($0["quantity"] ?? "") \($0["status"] ?? "")"
        }
    }

    @Test func anOrderOfAnUnsentItemTakesItsRealIDAndHoldsItInPlace() async throws {
        let machine = try await Machine.registered()
        let local = try await machine.add("name=Teapot price=9 --offline")
        try await machine.succeed("orders add customer=Corner item=\(local) quantity=2 --offline")
        #expect(try await machine.run("logout").status == 7)
        try await machine.succeed("sync")
        #expect(try await machine.succeed("orders list --item \(local)").contains("Corner    Teapot         2  open"))
        let refusal = try await machine.run("items delete \(local) --yes")
        #expect(refusal.status == 7 && refusal.errors.contains("while other records refer to it"))
        #expect(try await machine.run("orders add customer=X item=missing").status == 3)
        try await machine.succeed("items delete \(local) --yes --offline")
        #expect(try await machine.run("sync").errors.contains("“Teapot” cannot be deleted"))
    }

    @Test func aQuantityChangedOfflineMeetsAShippingAsAConflict() async throws {
        let setup = try await Setup()
        let item = try await setup.machine.add("name=Teapot price=9")
        let id = try #require(try await setup.machine.json("orders add customer=Corner item=\(item)")["id"] as? String)
        #expect(try await setup.machine.run("orders ship \(id)").status == 3)
        try await setup.machine.succeed("orders edit \(id) status=paid")
        try await setup.machine.succeed("orders edit \(id) quantity=5 --offline")
        try await setup.other().succeed("orders ship \(id)")
        #expect(try await setup.machine.run("sync").status == 7)
        #expect(try await setup.machine.run("outbox resolve 4 mine").status == 3)
        try await setup.machine.succeed("outbox resolve 4 theirs")
        #expect(try await orders(of: setup.machine) == ["Corner 1 shipped"])
    }

    @Test func ordersAreSearchedExportedAndImportedByTheirOwnRules() async throws {
        let machine = try await Machine.registered()
        let item = try await machine.add("name=Teapot price=9")
        try await machine.succeed("orders add customer=Corner item=\(item) note='Ring twice'")
        #expect(try await machine.json("search twice --collection orders")["total_count"] as? Int == 1)
        let exported = try await machine.succeed("export --collection orders")
        #expect(
            try await machine.importing(exported.replacing("open", with: "shipped"), "--collection orders").status == 3)
        #expect(
            try await machine.importing(exported.replacing("open", with: "paid"), "--collection orders").status == 0)
        #expect(try await orders(of: machine) == ["Corner 1 paid"])
        #expect(try await machine.importing(exported).errors.contains("give --collection"))
        #expect(
            try await machine.run("export $STRATA_HOME/in.csv").status == 2, "Items do not replace an export of orders")
    }

    @Test func aBoundNeedNotBeAQuantityThatAnOrderCouldHave() async throws {
        let machine = try await Machine.registered()
        try await machine.succeed("", input: "items add name=Teapot price=9\norders add customer=Corner item=Teapot")
        #expect(try await machine.json("orders list --where 'quantity>0'")["total_count"] as? Int == 1)
    }

    @Test func aLongPageOfOrdersNamesItsItemsWithNoRequestForEach() async throws {
        let setup = try await Setup()
        let other = try await setup.other()
        try await other.importing("name,price\n" + (1...40).map { "Thing\($0),1\n" }.joined())
        try await other.succeed("", input: (1...40).map { "orders add customer=C item=Thing\($0)\n" }.joined())
        let reads = Shared(0)
        setup.gateway.apply { request, _ in
            if request.path.contains("/items/") { reads.update { $0 += 1 } }
            return nil
        }
        #expect(try await setup.machine.succeed("orders list --per-page 40").ranges(of: "Thing").count == 40)
        #expect(reads.value == 0)

        // By itself the command streams. Its result is that of a page which holds everything.
        for command in ["orders list", "orders list --json", "items list --sort=-name --offline", "search nothing"] {
            let whole = try await setup.machine.succeed(command + " --all")
            #expect(try await whole == setup.machine.succeed(command + " --per-page 100"))
        }
    }

    @Test func aServerWithNoOrdersWorksAsItDid() async throws {
        let setup = try await Setup()
        setup.gateway.apply { request, _ in
            request.head.prefix { $0 != "\r" }.contains("/orders") ? .http(404, "{}") : nil
        }
        let item = try await setup.machine.add("name=Teapot price=9 --offline")
        try await setup.machine.succeed("sync")
        #expect(try await setup.machine.run("orders list --json").failure == "1 unsupported")
        try await setup.machine.succeed("orders add customer=Corner item=\(item) --offline")
        #expect(try await setup.machine.run("sync --json").failure == "1 unsupported")
        #expect(try await setup.machine.outboxStates() == ["queued"])
    }

    @Test(arguments: [(1, false), (2, false), (3, false), (4, false), (1, true), (2, true)])
    func aSyncThatIsKilledAtAnyWriteLosesAndDoublesNothing(write: Int, hasBatches: Bool) async throws {
        let setup = try await Setup()
        for name in ["A", "B"] {
            let item = try await setup.machine.add("name=\(name) price=1 --offline")
            try await setup.machine.succeed("orders add customer=\(name) item=\(item) --offline")
        }
        let (latch, writes) = (Latch(), Shared(0))
        setup.gateway.apply { request, forward in
            guard request.head.hasPrefix("POST") else { return nil }
            if !hasBatches, request.path.hasSuffix("/batch") { return .http(404) }
            let reply = forward()
            writes.update { $0 += 1 }
            if writes.value == write { latch.hold() }
            return reply.answer
        }
        let sync = try setup.machine.start("sync")
        try await latch.waitUntilHeld()
        sync.send(SIGKILL)
        try await sync.end()
        latch.release()
        try await setup.machine.succeed("sync")
        let table = try await setup.other().succeed("orders list").split(separator: "\n").dropFirst().dropLast()
        #expect(table.map { $0.split(separator: " ")[1...2].joined() } == ["AA", "BB"])
        #expect(try await setup.other().names() == ["A", "B"])
    }
}
