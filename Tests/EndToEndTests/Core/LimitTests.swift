import Foundation
import Testing

@testable import TestSupport

struct LimitTests {
    @Test(arguments: ["", "login a@b --password-stdin"])
    func aLineWithNoEndIsRefused(arguments: String) async throws {
        let result = try await Machine().run(arguments + " </dev/zero")
        #expect(result.status == 3 && result.errors.contains("over the limit of 128 KB"))
    }

    @Test func theLongestDescriptionFitsInALine() async throws {
        let machine = try await Machine.registered()
        try await machine.succeed(
            "", input: "items add name=A price=1 description=" + String(repeating: "🌻", count: 10_000))
        #expect(try await machine.names() == ["A"])
    }

    @Test(arguments: [
        (3_000_000, "over the limit of 2,000,000 values"), (500_000, "1,000 records that cannot be read"),
    ])
    func aReplyOfTinyValuesIsRefused(count: Int, reason: String) async throws {
        let setup = try await Setup()
        let body =
            #"{"meta":{"total_pages":1,"total_count":1},"data":["# + String(repeating: "0,", count: count) + "0]}"
        setup.gateway.apply { _, _ in .http(200, body) }
        let result = try await setup.machine.run("items list")
        #expect(result.status == 9 && result.errors.contains(reason))
    }

    @Test(arguments: [
        ("in.csv", "name,price\nA,1", "", "16,384 cells"), ("in.json", "[", "]", "1,000,000 rows"),
        ("in.jsonl", #"{"tags":["#, "]}", "4 MB"),
    ])
    func aRowOfCommasIsRefused(name: String, start: String, end: String, limit: String) async throws {
        let result = try await Machine.registered().importing(
            start + String(repeating: ",", count: 5_000_000) + end, as: name)
        #expect(result.status == 3 && result.errors.contains("over the limit of " + limit))
    }

    @Test func thePictureCacheKeepsItsLimit() async throws {
        let setup = try await Setup()
        let picture = Data(count: 15 << 20)
        setup.gateway.apply { request, forward in
            if request.path.hasPrefix("/p") { return .http(200, picture) }
            return forward().replacing(#""image_url":null"#, with: #""image_url":"/p\#(UUID())""#)
        }
        let id = try await setup.machine.add("name=Lamp price=1")
        for _ in 1...16 { try await setup.machine.succeed("image save \(id) /dev/null") }
        let megabytes = try await setup.machine.shell("du -sm $STRATA_HOME/cache | cut -f 1").output
        #expect((100...200).contains(Int(megabytes.dropLast()) ?? 0))
    }
}
