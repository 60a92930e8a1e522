import Foundation
import Testing

@testable import StrataTestSupport

/// The output and the exit statuses that scripts rely on.
struct ItemTests {
    private static let itemKeys: Set = [
        "id", "name", "description", "price", "category", "tags", "image_url", "created_at", "updated_at", "pending",
        "version", "origin",
    ]

    @Test func eachCommandHasItsJSONKeys() async throws {
        let machine = try await Machine.registered()
        let added = try await machine.json("items add name=Lamp price=1")
        let id = try #require(added["id"] as? String)
        #expect(Set(added.keys).isSuperset(of: Self.itemKeys))
        for command in ["items show \(id)", "items edit \(id) price=2", "items edit \(id) price=2"] {
            #expect(try await Set(machine.json(command).keys) == Set(added.keys))
        }
        for command in ["items list", "search lamp"] {
            let list = try await machine.json(command)
            #expect(Set(list.keys) == ["items", "page", "total_pages", "total_count", "stale", "unreadable"])
            #expect((list["items"] as? [[String: Any]])?.map { Set($0.keys) } == [Set(added.keys)])
        }
        #expect(try await Set(machine.json("items delete \(id) --yes").keys) == ["id", "deleted", "pending"])
    }

    @Test(arguments: [
        ("items add name=A", 3), ("items add name=A price=1 category=toys", 3), ("items add name=A price=1.234", 3),
        ("items add name=A price=1 colour=red", 2), ("items edit ID", 2), ("items edit ID price=", 3),
        ("items edit none price=free", 3), ("items edit none price=1", 6), ("items edit Lamp price=1", 6),
        ("items edit ID category=FOOD tags=", 0), ("items delete none --yes", 6), ("items show ..", 3),
        ("items list --sort colour", 3), ("items list --page 0", 3), ("items list --per-page 1001", 3),
        ("items list --page 9", 0), ("items list --category toys", 0), ("items list --tag ''", 3), ("search", 2),
        ("search ''", 3), ("next", 2),
    ])
    func eachLineHasItsExitStatus(line: String, status: Int32) async throws {
        let machine = try await Machine.registered()
        let id = try await machine.add("name=Lamp price=1")
        #expect(try await machine.run(line.replacing("ID", with: id)).status == status)
    }

    @Test(arguments: ["edit ID price=3", "delete ID --yes"])
    func aWriteNeverOverwritesWhatWasNotShown(write: String) async throws {
        let setup = try await Setup()
        let id = try await setup.machine.add("name=Lamp price=1")
        let latch = Latch()
        setup.gateway.apply { request, _ in
            if request.path.hasSuffix("/users/1") { latch.hold() }
            return nil
        }
        let shell = try setup.machine.start("", input: "items list\nuser 1\nitems \(write.replacing("ID", with: id))\n")
        try await latch.waitUntilHeld()
        try await setup.other().succeed("items edit \(id) price=2")
        latch.release()
        #expect(try await shell.end().status == 7)
        #expect(try await setup.machine.prices() == ["Lamp 2.00"])
    }

    @Test(arguments: [
        ("add name=Jug price=2", ["Jug 2.00", "Lamp 1.00"]), ("edit ID price=2", ["Lamp 2.00"]),
        ("delete ID --yes", []),
    ])
    func retryFinishesAWriteWhoseReplyWasLost(write: String, prices: [String]) async throws {
        let setup = try await Setup()
        let id = try await setup.machine.add("name=Lamp price=1")
        setup.gateway.apply { request, forward in
            guard request.method != "GET" else { return nil }
            _ = forward()
            return .close
        }
        #expect(try await setup.machine.run("items " + write.replacing("ID", with: id)).status == 10)
        setup.gateway.clear()
        try await setup.machine.succeed("retry")
        #expect(try await setup.machine.prices() == prices)
    }
}
