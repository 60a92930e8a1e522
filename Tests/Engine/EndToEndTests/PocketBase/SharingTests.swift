import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// A copy holds what the server lets its user list.
@Suite(.enabled(if: PocketBaseSite.isAtHand))
struct SharingTests {
    private func secondUser(on site: PocketBaseSite) async throws -> Machine {
        let machine = Machine(server: "shop")
        try await machine.succeed("server add shop \(site.url) --api pocketbase")
        try await machine.succeed("register two@x.test name=Two --password-stdin", input: "marker-password")
        _ = try await machine.add("name=Own price=1")
        for _ in 1...2 { try await machine.succeed("sync") }
        return machine
    }

    private func copy(on machine: Machine) async throws -> [String] {
        #expect(try await machine.run("sync").errors == "")
        return try await machine.names("items list --sort name --offline")
    }

    @Test func aSharedRecordIsSeenEditedAndLostAgain() async throws {
        let share = #"migrate((app) => require(`${__hooks}/shared.js`)(app, "items", "category = 'books'"))"#
        let site = try await PocketBaseSite(migration: share)
        let (owner, other) = (try await site.machine(), try await secondUser(on: site))
        let id = try await owner.add("name=Shared price=1 category=books")
        _ = try await owner.add("name=Private price=1")
        #expect(try await copy(on: other) == ["Own", "Shared"])
        try await other.succeed("items edit \(id) name=Renamed --offline")
        try await other.succeed("orders add customer=Two item=Renamed --offline")
        #expect(try await copy(on: other) == ["Own", "Renamed"])
        #expect(try await copy(on: owner) == ["Private", "Renamed"])
        try await other.succeed("server check")
        try await owner.succeed("items edit \(id) category=food")
        #expect(try await copy(on: other) == ["Own"])
    }

    @Test func theCopyFollowsAChangeOfTheRuleOnTheAdminPage() async throws {
        let site = try await PocketBaseSite()
        let (owner, other, admin) = (try await site.machine(), try await secondUser(on: site), try await site.admin())
        _ = try await owner.add("name=Shared price=1")
        let anyone = #"@request.auth.id != """#
        try await admin(.patch, "collections/items", ["viewRule": .string(anyone)])
        let rules = [
            (anyone, ["Own", "Shared"]), (anyone + " && name = 'Own'", ["Own"]), (anyone, ["Own", "Shared"]),
            (anyone + " && owner = @request.auth.id", ["Own"]),
        ]
        for (rule, names) in rules {
            try await admin(.patch, "collections/items", ["listRule": .string(rule)])
            #expect(try await copy(on: other) == names, "\(rule)")
        }
    }

    @Test func aCollectionThatIsAddedLaterMayReferToASharedRecord() async throws {
        let site = try await PocketBaseSite(
            migration: """
                migrate((app) => {
                    require(`${__hooks}/shared.js`)(app, "items", "category = 'books'")
                    for (const name of ["orders_changes", "orders"]) app.delete(app.findCollectionByNameOrId(name))
                    require(`${__hooks}/synced.js`)(app, "orders", [
                        { name: "customer", type: "text" }, { name: "item", type: "relation", target: "items" },
                        { name: "quantity", type: "number" }, { name: "status", type: "text" }, { name: "note", type: "text" },
                    ])
                })
                """)
        let (owner, other) = (try await site.machine(), try await secondUser(on: site))
        let id = try await owner.add("name=Shared price=1 category=books")

        #expect(try await other.json("orders add customer=Two item=\(id)")["item"] as? String == id)
    }
}
