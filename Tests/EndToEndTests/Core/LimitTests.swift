import Foundation
import Testing

@testable import StrataTestSupport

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

}
