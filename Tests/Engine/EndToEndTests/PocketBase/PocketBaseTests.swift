import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

@Suite(.enabled(if: PocketBaseSite.isAtHand))
struct PocketBaseTests {
    let site: PocketBaseSite

    init() async throws { site = try await PocketBaseSite() }

    @Test func theWholeJobWorksAndEachAccountSeesOnlyItsOwn() async throws {
        let machine = try await site.machine()
        let item = try await machine.add("name=Teapot price=0 --offline")
        try await machine.succeed("orders add customer=Corner item=\(item) status=paid --offline")
        try await machine.succeed("sync")
        #expect(try await machine.succeed("orders list --status paid").contains("Teapot"))
        #expect(try await machine.run("items delete \(item) --yes").status == 7)
        #expect(try await machine.run("orders add customer=A item=aaaaaaaaaaaaaaa").errors.contains("item:"))

        try machine.home.write("dot.gif", Data(base64Encoded: "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=")!)
        let pictures =
            "strata image upload \(item) dot.gif name=Pot && strata image save \(item) out && cmp out dot.gif"
        #expect(try await machine.shell("cd $STRATA_HOME; " + pictures).status == 0)
        #expect(try !machine.home.read("state/strata.log").contains("token="))

        try await machine.importing("name,price\n" + (1...1_100).map { "N\($0),1.10\n" }.joined())
        #expect(try await site.machine().names().count == 1_101)
        #expect(try await machine.json("profile edit bio=Hello")["bio"] as? String == "Hello")
        try await machine.succeed("password --password-stdin", input: "demo-password\nanother-password\n")
        #expect(try await machine.names("search pot") == ["Pot"])

        let stranger = Machine(server: "shop")
        try await stranger.succeed("server add shop \(site.url) --api pocketbase")
        try await stranger.succeed("register new@x.test name=New --password-stdin", input: "marker-password")
        let id = try #require(try await machine.json("items show \(item)")["id"] as? String)
        #expect(try await stranger.names() == [])
        #expect(try await stranger.run("items show \(id)").status == 6)
        #expect(try await stranger.run("orders add customer=A item=\(id)").status == 3)
    }

    @Test(arguments: [
        "items list", "items show ID", "items edit ID price=3", "items add name=B price=1", "sync", "export",
    ])
    func aBadTokenIsExit4AndTouchesNothing(command: String) async throws {
        let machine = try await site.machine()
        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("sync")
        try await machine.succeed("items add name=Queued price=2 --offline")
        try await site.machine().succeed("password --password-stdin", input: "demo-password\nanother-password\n")
        #expect(try await machine.run("--json " + command.replacing("ID", with: id)).failure == "4 unauthorized")
        #expect(try await machine.names("items list --offline") == ["Lamp", "Queued"])
        #expect(try await machine.outboxStates() == ["queued"])
    }

    @Test func aTokenIsRenewedBeforeItExpires() async throws {
        try await site.admin()(.patch, "collections/users", ["authToken": .object(["duration": .integer(10)])])
        let machine = try await site.machine()
        let id = try await machine.add("name=Lamp price=1")
        let tokens = try #require(machine.home.entries.first { $0.hasSuffix("/tokens") })
        let first = try machine.home.read(tokens)
        try await eventually("a renewal") {
            try await machine.succeed("items show \(id)")
            return try machine.home.read(tokens) != first
        }
    }

    @Test func anEditOnTheAdminPageIsWatchedAndIsAConflict() async throws {
        let machine = try await site.machine()
        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("items edit \(id) price=2 --offline")
        let watcher = try await site.machine()
        let watch = try watcher.start("watch")
        try await eventually("the watch") { watch.errors.contains("Watching") }
        try await site.admin()(.patch, "collections/items/records/\(id)", ["price": .number(3.5)])
        try await eventually("the change") { watch.output.contains("Lamp · 3.50") }
        #expect(try await machine.run("sync").status == 7)
        #expect(try await watcher.prices() == ["Lamp 3.50"])
    }

    @Test func aCreateThatIsSentAgainDoesNotBringBackADeletedRecord() async throws {
        let gateway = Gateway(to: site.url)
        let machine = try await site.machine(through: gateway.url)
        try await addAndLoseTheReply(on: machine, gateway)
        try await machine.succeed("sync")
        #expect(try await machine.names() == [])
        #expect(try await machine.outboxStates() == [])
    }

    @Test func anEditWhoseReplyWasLostNeverOverwritesALaterOne() async throws {
        let gateway = Gateway(to: site.url)
        let machine = try await site.machine(through: gateway.url)
        let id = try await machine.add("name=Lamp price=1")
        gateway.apply { request, forward in request.path == "/api/batch" && forward().status == 200 ? .close : nil }
        #expect(try await machine.run("items edit \(id) price=2").status == 10)
        gateway.clear()
        try await site.machine().succeed("items edit \(id) price=1")
        #expect(try await machine.run("sync").status == 7)
        try await machine.succeed("outbox resolve 2 theirs")
        #expect(try await machine.prices() == ["Lamp 1.00"])
    }

    @Test func noChangeIsSkippedWhileARuleHidesItOrWhenItsOwnerChanges() async throws {
        let admin = try await site.admin()
        let machine = try await site.machine()
        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("sync")
        try await admin(.patch, "collections/items", ["viewRule": .null])
        try await admin(.patch, "collections/items/records/\(id)", ["price": .integer(55)])
        #expect(try await machine.run("sync").status == 9)
        try await admin(.patch, "collections/items", ["viewRule": .string("owner = @request.auth.id")])
        #expect(try await machine.prices() == ["Lamp 55.00"])

        let other = [
            "id": "otherotherother", "email": "o@x.test", "password": "12345678", "passwordConfirm": "12345678",
        ]
        try await admin(.post, "collections/users/records", other.mapValues(JSONValue.string))
        try await admin(.patch, "collections/items/records/\(id)", ["owner": .string(other["id"])])
        let list = try await machine.run("items list")
        #expect(list.output == "No items.\n" && list.errors == "")
    }

    @Test func whatIsMissingIsNamedAndTheCarefulWayIsTaken() async throws {
        let admin = try await site.admin()
        let gateway = Gateway(to: site.url)
        let machine = try await site.machine(through: gateway.url)
        try await admin(.delete, "collections/orders_changes", [:])
        try await admin(.delete, "collections/orders", [:])
        try await admin(.delete, "collections/items_changes", [:])
        let triggers = ["added", "edited", "moved", "deleted", "once"].map { "DROP TRIGGER items_\($0);" }
        try Database(path: site.folder.path + "/data.db", migrations: []).execute(triggers.joined())
        try await admin(.patch, "collections/items", ["updateRule": .string("owner = @request.auth.id")])
        let direct = try await site.machine()
        let report = try await direct.succeed("server check")
        for lack in [
            "the collection orders", "the collection items_changes", "a version check in the update rule of items",
        ] {
            #expect(report.contains("lacks \(lack): Add"), "\(report)")
        }
        #expect(report.contains("ok    a version check in the delete rule of items"))
        try await admin(.patch, "settings", ["batch": .object(["enabled": .bool(false)])])
        #expect(try await direct.succeed("server check").contains("lacks the batch API: Turn it on"))

        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("items edit \(id) price=2 --offline")
        try await site.machine().succeed("items edit \(id) price=3")
        #expect(try await machine.run("sync").status == 7)
        try await machine.succeed("outbox resolve 2 mine")
        #expect(try await machine.prices() == ["Lamp 2.00"])

        try await addAndLoseTheReply(on: machine, gateway)
        #expect(try await machine.run("sync").errors.contains("cannot tell which"))
        #expect(try await site.machine().names() == ["Lamp"])
    }

    /// The record is saved, and then deleted by someone else.
    private func addAndLoseTheReply(on machine: Machine, _ gateway: Gateway) async throws {
        gateway.apply { request, forward in
            _ = forward()
            return .close
        }
        #expect(try await machine.run("items add name=Lost price=1").status == 10)
        gateway.clear()
        let other = try await site.machine()
        let found = try #require(try await other.json("search lost")["items"] as? [[String: Any]])
        try #require(found.count == 1)
        try await other.succeed("items delete \(found[0]["id"] ?? "") --yes")
    }
}
