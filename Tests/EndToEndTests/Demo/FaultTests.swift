import Foundation
import Testing

@testable import StrataDemoServer
@testable import StrataTestSupport

struct FaultTests {
    private static let outcomes = [
        "status 503 --retry-after 90": "9 server", "slow 60": "8 timed_out", "stall": "8 timed_out",
        "drop-before": "8 network_unavailable",
        "drop-after": "8 network_unavailable", "truncated": "8 network_unavailable", "html": "9 decoding",
        "malformed": "9 decoding",
        "empty": "9 decoding", "expired --times 2": "4 unauthorized", "revoked": "4 unauthorized",
        "offline": "8 network_unavailable",
        "flaky 1 --seed 3": "9 rate_limited", "gateway": "6 not_found",
    ]

    @Test func everyKindIsTriedAndOffered() async throws {
        let kinds = Fault.Kind.allCases.map(\.rawValue).sorted()
        #expect(
            (Self.outcomes.keys.map { String($0.prefix { $0 != " " }) } + ["bad-write", "backup", "restore"]).sorted()
                == kinds)
        let offered = try await Machine().succeed("completions bash --for 'strata fault '").split(separator: "\n").map(
            String.init)
        #expect(offered == (kinds + ["clear", "list"]).sorted())
    }

    @Test(arguments: outcomes.keys.sorted())
    func eachKindEndsInItsOwnErrorAndCrossesAllFourLayers(fault: String) async throws {
        let machine = try await Machine.registered()
        try await machine.succeed("fault " + fault)
        let timeout = Self.outcomes[fault] == "8 timed_out" ? "0.1" : "30"
        #expect(try await machine.run("--json items list --timeout \(timeout)").failure == Self.outcomes[fault])
        let steps = try await machine.json("why")["steps"] as? [[String: Any]]
        #expect(steps?.map { $0["layer"] as? String } == ["infrastructure", "data", "domain", "presentation"])
        try await machine.succeed("fault clear")
        #expect(try await machine.run("retry --timeout 30").status == (fault == "revoked" ? 4 : 0))
    }

    @Test func retrySendsAnUnknownWriteWithItsKeyAndOnlyOnce() async throws {
        let machine = try await Machine.registered()
        try await machine.succeed("fault malformed --times 1")
        #expect(try await machine.run("--json items add name=Once price=1").failure == "10 outcome_unknown")
        try await machine.succeed("retry")
        #expect(try await machine.run("retry").status == 2)
        #expect(try await machine.names() == ["Once"])
    }

    @Test(arguments: ["here", "elsewhere", "nowhere"])
    func retryDoesNotUndoALaterEdit(place: String) async throws {
        let setup = try await Setup()
        let machine = setup.machine
        let id = try await machine.add("name=Lamp price=1")
        try await setup.server.fault("html --times 1")
        #expect(try await machine.run("items edit \(id) price=2").status == 9)
        let editor = place == "elsewhere" ? try await setup.other() : machine
        if place != "nowhere" {
            try await editor.succeed("items edit \(id) price=3")
        }

        #expect(try await machine.succeed("why").firstMatch(of: /^Failed (just now|.* s ago): items edit/) != nil)
        // The edit failed while it read the item, so `retry` has no version to compare with, and refuses.
        // BEGIN engine
        if place == "nowhere", try await machine.hasEngine {
            // The full app has that version in its stored copy.
            #expect(try await machine.run("retry").status == 0)
            #expect(try await machine.prices() == ["Lamp 2.00"])
            return
        }
        // END engine
        #expect(try await machine.run("retry").status == 7)
        #expect(
            try await machine.prices() == [place == "nowhere" ? "Lamp 1.00" : "Lamp 3.00"])
    }

    @Test(arguments: [true, false])
    func retryDoesNotUndoALaterEditOfTheProfile(isEditedSince: Bool) async throws {
        let machine = try await Machine.registered()
        try await machine.succeed("fault status 403 --times 1")
        #expect(try await machine.run("profile edit bio=Old").status == 5)
        if isEditedSince { try await machine.succeed("profile edit bio=New") }
        #expect(try await machine.run("retry").status == (isEditedSince ? 7 : 0))
        #expect(try await machine.json("whoami")["bio"] as? String == (isEditedSince ? "New" : "Old"))
    }

    @Test func eightProcessesShareOneRefresh() async throws {
        let server = try await Served()
        let machine = try await Machine.registered(on: server.url)
        try await machine.succeed("fault expired")
        for process in try (1...8).map({ _ in try machine.start("whoami") }) {
            #expect(try await process.end().status == 0)
        }
        #expect(
            try await machine.home.read(machine.path("strata.log", in: "state")).ranges(of: "auth/refresh").count == 1)
        withExtendedLifetime(server) {}
    }

    @Test func controlCOnAWriteThatHasLeftSaysThatItIsUnknown() async throws {
        let server = try await Served()
        let machine = try await Machine.registered(on: server.url)
        for (command, failure) in [("items list", "130 cancelled"), ("items add name=A price=1", "10 outcome_unknown")]
        {
            try await machine.succeed("fault stall --times 1")
            let process = try machine.start("--json " + command)
            try await eventually { try await machine.succeed("fault list").hasPrefix("No fault") }
            process.send(SIGINT)
            #expect(try await process.end().failure == failure)
        }
        withExtendedLifetime(server) {}
    }

}
