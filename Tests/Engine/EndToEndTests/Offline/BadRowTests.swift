import Foundation
import Testing

@testable import StrataTestSupport

/// One bad write, row or reply stops nothing else.
struct BadRowTests {
    let setup: Setup
    var machine: Machine { setup.machine }

    init() async throws { setup = try await Setup() }

    @Test func aWriteThatAlwaysFailsHoldsUpNoOther() async throws {
        for name in ["Bad", "Good"] { _ = try await machine.add("name=\(name) price=1 --offline") }
        let other = try await setup.other()
        _ = try await other.add("name=News price=1")
        try await setup.server.fault("bad-write")
        #expect(try await machine.run("sync").status == 10)
        #expect(try await other.names() == ["News", "Good"])
        #expect(try await Set(machine.names("items list --offline")) == ["Bad", "Good", "News"])
    }

    @Test(arguments: [#""abc""#, #""-5.00""#, "null", "{}"])
    func anUnreadableItemIsNamedAndTriedAgain(price: String) async throws {
        let other = try await setup.other()
        let bad = try await other.add("name=Bad price=13")
        _ = try await other.add("name=Good price=1")
        setup.gateway.apply { _, forward in forward().replacing(#""13.00""#, with: price) }

        for _ in 1...2 {
            let sync = try await machine.run("sync")
            #expect(sync.status == 0 && sync.errors.contains(bad) && !sync.errors.contains("gone back"))
        }
        #expect(try await machine.names("items list --offline") == ["Good"])
        for command in ["export", "export --offline", "items list --all"] {
            let result = try await machine.run(command)
            #expect(result.status == 9 && result.errors.contains(bad), "\(command)")
        }
        #expect(try await machine.importing("name,price\nBad,2", "--match name").status == 9)

        setup.gateway.clear()
        #expect(try await machine.names() == ["Bad", "Good"])
    }

    @Test func aRowWithNoIDHoldsUpNoOther() async throws {
        let other = try await setup.other()
        let bad = try await other.add("name=Bad price=1")
        _ = try await other.add("name=Good price=1")
        setup.gateway.apply { _, forward in forward().replacing("\"\(bad)\"", with: "null") }
        try await machine.succeed("sync")
        #expect(try await machine.names("items list --offline") == ["Good"])
        #expect(try await machine.run("export").status == 9)
        setup.gateway.clear()
        #expect(try await machine.names() == ["Bad", "Good"])
    }

    @Test(arguments: [(#""tags":[]"#, #""tags":null"#), ("Z\"", "\""), ("Z\"", "+0000\""), ("Z\"", "+00\"")])
    func looseSpellingsAreRead(text: String, loose: String) async throws {
        _ = try await machine.add("name=Lamp price=1")
        let clean = try await machine.succeed("export")
        try await machine.succeed("logout")
        setup.gateway.apply { _, forward in forward().replacing(text, with: loose) }
        try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
        #expect(try await machine.succeed("export") == clean)
    }

    @Test(arguments: ["POST", "GET"])
    func anImportWaitsOutARateLimit(method: String) async throws {
        let refusals = Shared(4)
        setup.gateway.apply { request, _ in
            guard request.method == method, refusals.value > 0 else { return nil }
            refusals.update { $0 -= 1 }
            return .http(429, headers: ["Retry-After": "1"])
        }
        let result = try await machine.importing("name,price\nLamp,1")
        #expect(result.status == 0 && result.errors.ranges(of: "Trying again in 1 s").count == 4)
        #expect(try await machine.names() == ["Lamp"])
    }

    @Test(arguments: [true, false])
    func aRejectedWriteIsCorrectedInPlace(isNew: Bool) async throws {
        let id = try await machine.add(isNew ? "name=Banned price=1 --offline" : "name=Lamp price=1")
        if !isNew { try await machine.succeed("items edit \(id) name=Banned --offline") }
        try await machine.succeed("items edit \(id) price=2 --offline")
        setup.gateway.apply { request, _ in
            String(decoding: request.body, as: UTF8.self).contains("Banned")
                ? .http(422, #"{"errors":[{"field":"name","detail":"Not that."}]}"#) : nil
        }
        #expect(try await machine.run("sync").status == 3)
        #expect(try await machine.run("items edit \(id) name='Banned too'").status == 3)
        #expect(try await machine.outboxStates() == ["rejected"])
        try await machine.succeed("items edit \(id) name=Allowed")
        #expect(try await setup.other().prices() == ["Allowed 2.00"])
        #expect(try await machine.outboxStates() == [])
    }
}
