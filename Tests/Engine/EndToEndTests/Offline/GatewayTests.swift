import Foundation
import Testing

@testable import StrataTestSupport

/// Someone else's answer is never taken as the API's verdict.
struct GatewayTests {
    let setup: Setup
    var machine: Machine { setup.machine }

    init() async throws { setup = try await Setup() }

    @Test(arguments: [
        (404, "<html>No route</html>"), (404, ""), (404, #"{"detail":"Not found."}"#), (400, ""), (403, "{}"),
        (410, ""),
        (407, ""), (421, ""), (425, ""), (401, ""), (200, "{}"), (200, ""),
    ])
    func queuedWritesOutlastAGatewayThatAnswersEverything(status: Int, body: String) async throws {
        let (doomed, lamp) = try await (machine.add("name=Doomed price=1"), machine.add("name=Lamp price=1"))
        for line in ["items delete \(doomed) --yes", "items edit \(lamp) price=2", "items add name=Vase price=3"] {
            try await machine.succeed(line + " --offline")
        }
        setup.gateway.apply { _, _ in .http(status, body) }
        #expect(try await machine.run("sync").status == (status == 401 ? 4 : 9))
        #expect(try await machine.outboxStates() == ["queued", "queued", "queued"])

        setup.gateway.clear()
        try await machine.succeed("sync")
        #expect(try await setup.other().prices() == ["Lamp 2.00", "Vase 3.00"])
    }

    @Test(arguments: [407, 421, 425])
    func aStatusFromTheWayThereLeavesAWriteQueued(status: Int) async throws {
        _ = try await machine.add("name=Vase price=3 --offline")
        setup.gateway.apply { request, _ in request.method == "POST" ? .http(status) : nil }
        #expect(try await machine.run("sync").status == 9)
        #expect(try await machine.outboxStates() == ["queued"])
    }

    @Test(arguments: [409, 400, 403, 404, 407], [false, true])
    func aCreateWhoseReplyWasLostStaysUnknown(status: Int, refusesReadsToo: Bool) async throws {
        let isFirst = Shared<Void?>(())
        setup.gateway.apply { request, forward in
            guard isFirst.update({ $0.take() }) != nil else {
                return request.method == "POST" || refusesReadsToo ? .http(status) : nil
            }
            _ = forward()
            return .close
        }
        #expect(try await machine.run("items add name=Once price=1").status == 10)
        #expect(try await machine.run("sync").status == 10)
        setup.gateway.clear()
        try await machine.succeed("sync")
        #expect(try await setup.other().names() == ["Once"])
    }

    @Test(arguments: [404, 200])
    func aDeleteIsNotCalledDoneOnAGatewaysWord(status: Int) async throws {
        let id = try await machine.add("name=Lamp price=1")
        let hasBegun = Shared(false)
        setup.gateway.apply { request, _ in
            if request.method == "DELETE" { hasBegun.update { $0 = true } }
            return hasBegun.value ? .http(status) : nil
        }
        #expect(try await machine.run("items delete \(id) --yes").status == (status == 200 ? 10 : 9))
        #expect(try await setup.other().names() == ["Lamp"])
    }

    @Test func aPortalsSuccessChangesNoPassword() async throws {
        setup.gateway.apply { _, _ in .http(200, "{}") }
        #expect(
            try await machine.run("password --password-stdin", input: "marker-password\nnew-password\n").status == 10)
    }

    @Test func theGatewayFaultShowsTheSame() async throws {
        _ = try await machine.add("name=Vase price=3 --offline")
        try await setup.server.fault("gateway")
        #expect(try await machine.run("sync").errors.contains("A gateway or a proxy answered"))
        #expect(try await machine.outboxStates() == ["queued"])
    }
}
