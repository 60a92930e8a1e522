import Foundation
import Testing

@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataData
@testable import StrataDemoServer
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct RetryTests {
    @Test func retryDoesNotUndoALaterEditThatIsStillUnsent() async throws {
        let machine = try await Machine.registered()
        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("fault html --times 1")
        #expect(try await machine.run("items edit \(id) price=2").status == 9)
        try await machine.succeed("items edit \(id) price=3 --offline")
        #expect(try await machine.run("retry").status == 7)
        #expect(try await machine.prices() == ["Lamp 3.00"])
    }

    @Test(arguments: [false, true])
    func afterAKilledJobRetryFinishesItAndNothingElse(isTypedAgain: Bool) async throws {
        let setup = try await Setup()
        let machine = setup.machine
        for name in ["A", "B"] { _ = try await machine.add("name=\(name) price=100") }
        try await setup.server.fault("status 403 --times 1")
        #expect(try await machine.run("items add name=Old price=1").status == 5)

        let latch = Latch()
        setup.gateway.apply { request, _ in
            if request.method != "GET" { latch.hold() }
            return nil
        }
        let raise = "items edit --where 'price>1' price+=10% --yes"
        let process = try machine.start(raise)
        try await latch.waitUntilHeld()
        process.send(SIGKILL)
        try await process.end()
        latch.release()
        if isTypedAgain {
            #expect(try await machine.run(raise).status == 7)
            try await machine.succeed("sync")
        }
        try await machine.succeed("retry")
        #expect(try await machine.prices() == ["A 110.00", "B 110.00"])
    }

    @Test func retryNeverRunsAnImportASecondTime() async throws {
        let setup = try await Setup()
        let machine = setup.machine
        setup.gateway.apply { request, forward in request.head.hasPrefix("POST") ? .http(forward().status, "{") : nil }
        #expect(try await machine.importing("name,price\nOnce,1\n", "--yes").status == 10)
        setup.gateway.clear()
        for command in ["sync", "retry"] { try await machine.succeed(command) }
        #expect(try await machine.names() == ["Once"])
    }

    @MainActor @Test func withRepliesDroppedEachOf200CreatesMakesOneItem() async throws {
        let (home, server) = (TemporaryFolder(), try await Served())
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": home.path])
        strata.retry = Retry(clock: TestClock())
        let profile = try strata.servers.server(server.url)
        _ = try await strata.useCases(for: profile).account.register(
            email: "me@x.test", name: "Me", password: Password("password"), repeated: Password("password"))
        let app = try strata.useCases(for: profile, mode: .never)
        var random = SeededRandom(seed: 1)
        for number in 1...200 {
            let fault = HTTPBody.json([
                "kind": .string(random.pick(["drop-after", "truncated"])), "times": .integer(random.number(1...3)),
            ])
            try await strata.anonymousAPI(for: profile, mode: .never).send(
                Endpoint<Void>(.post, ["faults"], body: fault), to: .read())
            if await (try? app.itemRecords.add(["name": "\(number)", "price": "1"])) == nil {
                _ = try await app.sync.sync()
            }
        }
        let listed = try await app.itemRecords.page(1, of: RecordQuery(pageSize: 1_000))
        #expect(listed.value.elements.map(\.fields.name) == (1...200).map(String.init))
        withExtendedLifetime(server) {}
    }

    @Test func anEditThatIsRepeatedWhileAnotherProcessSendsItsQueuedCopyIsSaved() async throws {
        let setup = try await Setup()
        let id = try await setup.machine.add("name=Lamp price=1")
        try await setup.machine.succeed("items edit \(id) price=2 --offline")
        let latch = Latch()
        let reads = Shared(0)
        setup.gateway.apply { request, forward in
            if request.head.hasPrefix("PATCH") { latch.hold() }
            guard request.head.hasPrefix("GET"), request.path.hasSuffix(id) else { return nil }
            defer { reads.update { $0 += 1 } }
            return forward().answer
        }
        let sync = try setup.machine.start("sync")
        try await latch.waitUntilHeld()
        let before = reads.value
        let edit = try setup.machine.start("items edit \(id) price=2 --verbose")
        try await eventually { reads.value > before && edit.errors.contains("GET") }
        latch.release()

        #expect(try await edit.end().status == 0)
        #expect(try await sync.end().status == 0)
        #expect(try await setup.other().json("items show \(id)")["version"] as? Int == 2)
    }
}
