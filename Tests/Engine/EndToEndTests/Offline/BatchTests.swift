import Foundation
import Testing

@testable import StrataTestSupport

struct BatchTests {
    let setup: Setup
    let names = (1...6).map { "N\($0)" }

    init() async throws {
        setup = try await Setup()
        try await setup.machine.succeed("--offline", input: names.map { "items add name=\($0) price=1\n" }.joined())
    }

    private var writes: [String] { setup.gateway.requests.dropFirst().filter { $0.method != "GET" }.map(\.path) }

    @Test(arguments: [404, 405, 400, 500, 200])
    func whateverSpoilsABatchItsWritesArriveOnceAndInOrder(status: Int) async throws {
        setup.gateway.apply { request, forward in
            guard request.path.hasSuffix("/batch") else { return nil }
            // The last two are given after the server has done the work.
            if status == 500 || status == 200 { _ = forward() }
            return .http(status, #"{"responses":[{"status":422}]}"#)
        }
        try await setup.machine.succeed("sync")
        #expect(try await setup.other().names() == names)
    }

    @Test func aBatchThatIsTooLargeIsHalved() async throws {
        setup.gateway.apply { request, _ in
            String(decoding: request.body, as: UTF8.self).ranges(of: "POST").count > 3 ? .http(413) : nil
        }
        try await setup.machine.succeed("sync")
        #expect(writes == Array(repeating: "/api/v1/batch", count: 3))
        #expect(try await setup.other().names() == names)
    }

    @Test func aServerThatFailsEveryWriteIsNotTriedWithEachOfAFailedBatch() async throws {
        try await setup.machine.succeed(
            "--offline", input: (1...100).map { "items add name=M\($0) price=1\n" }.joined())
        setup.gateway.apply { request, _ in request.method == "POST" ? .http(501) : nil }
        #expect(try await setup.machine.run("sync").status == 10)
        #expect(writes.count < 32)
    }

    @Test(arguments: ["sync", "outbox retry 8"])
    func aDeleteNeverOvertakesAFailedWriteThatRefersToItsRecord(command: String) async throws {
        let machine = setup.machine
        try await machine.succeed("sync")
        try await machine.succeed("--offline --yes", input: "orders add customer=Corner item=N1\nitems delete N1")
        setup.gateway.apply { request, _ in
            request.method == "POST" && String(decoding: request.body, as: UTF8.self).contains("Corner")
                ? .http(501) : nil
        }
        #expect(try await machine.run(command).status != 0)
        #expect(try await machine.outboxStates() == ["unknown", "queued"])
        setup.gateway.apply { _, _ in nil }
        try await machine.run("sync")
        #expect(try await setup.other().json("orders list")["total_count"] as? Int == 1)
        #expect(try await machine.outboxStates() == ["rejected"])
    }

    @Test func eachWriteIsJudgedAloneAndADeleteWaitsForWhatReferredToItsRecord() async throws {
        let machine = setup.machine
        try await machine.succeed("--offline", input: "orders add customer=Corner item=N1")
        try await machine.succeed("sync")
        try await setup.other().succeed("", input: "items edit N3 price=7")
        let lines = [
            "orders edit Corner quantity=2", "orders edit Corner item=N2", "items delete N1", "items edit N3 price=8",
            "items edit N4 price=8",
        ]
        try await machine.succeed("--offline --yes", input: lines.joined(separator: "\n"))
        #expect(try await machine.run("sync").status == 7)
        #expect(try await machine.outboxStates() == ["conflict"])
        #expect(try await setup.other().prices() == ["N2 1.00", "N3 7.00", "N4 8.00", "N5 1.00", "N6 1.00"])
    }
}
