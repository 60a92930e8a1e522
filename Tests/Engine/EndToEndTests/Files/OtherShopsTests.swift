import Foundation
import Testing

@testable import StrataTestSupport

/// Files that Strata did not write, and backups.
struct OtherShopsTests {
    let machine: Machine

    init() async throws { machine = try await Machine.registered() }

    @Test func columnsAreMappedAndBadRowsAreSkippedByName() async throws {
        let file = "Handle,Label,Net Cost,Name\njug,Blue Jug,12,x\njug,,14,x\ncup,Cup,3.5,x\n"
        #expect(
            try await machine.importing(file, "--map name=Lable").errors.contains(
                "It has: Handle, Label, Net Cost, Name."))
        let options = "--map name=Label --map 'price=net cost' --set category=food"
        #expect(try await machine.importing(file, options).status == 3)
        let result = try await machine.importing(file, options + " --skip-bad")
        #expect(result.status == 0 && result.errors.contains("row 3, name"))
        #expect(
            try await machine.succeed("export --columns name,price,category --where 'price>5'").hasSuffix(
                "\"Blue Jug\",\"12.00\",\"food\"\n"))
        #expect(try await machine.prices() == ["Blue Jug 12.00", "Cup 3.50"])
    }

    @Test func roundingNeverSettlesAnAmbiguousPrice() async throws {
        #expect(try await machine.importing("name,price\nA,1.800\n", "--round").errors.contains("ambiguous"))
        let wrapped =
            #"{"note":"[a]: \"b\"","goods":[{"name":"A","price":1.805},{"name":"B","price":"0.9949"}],"tags":["x"]}"#
        #expect(try await machine.importing(wrapped, as: "in.json").status == 3)
        try await machine.importing(wrapped, "--round", as: "in.json")
        #expect(try await machine.prices() == ["A 1.81", "B 0.99"])
        let own = try await machine.succeed("--json items list").replacing("1.81", with: "2")
        #expect(try await machine.importing(own, as: "in.json").output == "Added 0, changed 1 and left 1 alone.\n")
    }

    @Test func anyFieldMatchesUnlessItsValueIsShared() async throws {
        try await machine.importing("name,price,description\nA,1,sku-1\nB,2,sku-2\nC,3,sku-2\n")
        for shared in ["sku-2,5\n", "sku-1,5\nSKU-1,6\n"] {
            #expect(
                try await machine.importing("description,price\n" + shared, "--match description --skip-bad").status
                    == 3)
        }
        try await machine.importing("description,price\nSKU-1,5\n", "--match description")
        try await machine.importing("name,price\nBee,2.0\n", "--match price")
        #expect(try await machine.prices() == ["A 5.00", "Bee 2.00", "C 3.00"])
    }

    @Test func aBackupThatTwoMachinesRestoreToAnotherServerArrivesOnce() async throws {
        let old = try await Machine.registered()
        try await old.succeed("", input: "items add name=Cap price=1\norders add customer=Corner item=Cap")
        let items = try await old.succeed("export")
        let orders = try await old.succeed("export --collection orders")
        let server = try await Served()
        for machine in [try await Machine.registered(on: server.url), try await Machine.signedIn(to: server.url)] {
            #expect(try await machine.importing(items, "--overwrite").status == 0)
            #expect(try await machine.importing(orders, "--overwrite --collection orders").status == 0)
            #expect(try await machine.json("orders list")["total_count"] as? Int == 1)
        }
        withExtendedLifetime(server) {}
    }

    @Test func aBackupIsRestoredOnceAndReferencesFollow() async throws {
        try await machine.importing("name,price\nJug,1\nCup,2\n")
        try await machine.succeed("", input: "orders add customer=Corner item=Jug")
        let items = try await machine.succeed("export --format excel")
        let orders = try await machine.succeed("export --collection orders")
        try await machine.succeed("--yes", input: "orders delete Corner\nitems delete Jug\nitems edit Cup price=9")
        #expect(try await machine.importing(items, "--skip-bad").status == 7)
        for _ in 1...2 {
            #expect(try await machine.importing(items, "--overwrite").status == 0)
            #expect(try await machine.importing(orders, "--overwrite --collection orders").status == 0)
            #expect(try await machine.prices() == ["Cup 2.00", "Jug 1.00"])
            #expect(
                try await machine.succeed("orders list --columns customer,item")
                    == "CUSTOMER  ITEM\nCorner    Jug\n1–1 of 1\n")
        }
        // A logout forgets the new ids, and then only the values show what has been restored.
        try await machine.succeed("logout")
        try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
        #expect(try await machine.importing(items, "--overwrite").status == 0)
        #expect(try await machine.importing(items, "--overwrite --match name").status == 0)
        #expect(try await machine.prices() == ["Cup 2.00", "Jug 1.00"])
        #expect(items.utf8.starts(with: [0xEF, 0xBB, 0xBF]))
    }
}
