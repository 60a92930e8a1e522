import Foundation
import Testing

@testable import StrataTestSupport

struct OneShotTests {
    @Test(arguments: ["", "--offline"])
    func aSearchMayHoldANul(option: String) async throws {
        let machine = try await Machine.registered()
        try await machine.succeed(
            "", input: "items add name=ab\0cd price=1\nitems add name=ab price=1 description=cd\nsync")
        #expect(
            try await machine.succeed("--json " + option, input: "search b\0cd").asJSON()["total_count"] as? Int == 1)
    }

    @Test func listsAreTheSameOfflineAsOnline() async throws {
        let machine = Machine()
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        try await machine.succeed("sync")
        for command in [
            "items list --sort -price --page 3", "items list --sort name --per-page 1000",
            "items list --tag drink --category food", "search 차", "search E --page 2", "search STRASSE",
        ] {
            let online = try await machine.succeed(command)
            #expect(try await machine.succeed(command + " --offline") == online && online.contains("NAME"))
        }
    }

    @Test func aPictureGoesUpAndComesBackAlsoOffline() async throws {
        let machine = try await Machine.registered()
        let id = try await machine.add("name=Lamp price=1")
        let picture = { (size: Int) in Array("GIF89a".utf8) + (6..<size).map { UInt8(truncatingIfNeeded: $0 &* 31) } }
        for (name, bytes) in [
            ("text", Array("no picture".utf8)), ("huge", picture(20 << 20 + 1)), ("fits", picture(20 << 20)),
        ] { try machine.home.write(name, bytes) }
        for bad in ["text", "huge"] {
            let result = try await machine.run("--verbose --json image upload \(id) $STRATA_HOME/\(bad)")
            #expect(result.failure == "3 invalid_input" && !result.errors.contains("POST"))
        }
        try await machine.succeed("fault expired")
        #expect(try await machine.json("image upload \(id) $STRATA_HOME/fits name=램프")["name"] as? String == "램프")
        for option in ["", "--offline"] {
            #expect(
                try await machine.shell(
                    "cd $STRATA_HOME; rm -f out; strata image save \(id) out \(option) && cmp out fits"
                ).status == 0)
        }
    }

    @Test func aClosedPipeEndsItQuietlyAndAFullDiskDoesNot() async throws {
        let machine = Machine()
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        for command in ["export --format json", "items list --all --json"] {
            #expect(try await machine.shell("strata \(command) | true").errors == "")
            guard TestPlatform.isLinux else { continue }
            let full = try await machine.run(command + " >/dev/full")
            #expect(full.status == 1 && full.errors.contains("The disk is full"))
        }
    }

}
