import Foundation
import Testing

@testable import StrataTestSupport

struct LimitTests {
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
