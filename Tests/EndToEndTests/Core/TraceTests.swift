import Foundation
import Testing

@testable import StrataTestSupport

struct TraceTests {
    private func steps(in output: String) throws -> [String] {
        try #require(try output.asJSON()["steps"] as? [[String: Any]]).map {
            "\($0["part"]!): \($0["text"]!) \($0["file"]!)"
        }
    }

    @Test func anEditIsFollowedDownAndBack() async throws {
        let machine = try await Machine.registered()
        let id = try await machine.add("name=Lamp price=1")
        var rest = try steps(
            in: try await machine.succeed("", input: "items list\ntrace items edit @1 price=12 --json"))[...]
        for part in [
            "FormViewModel", "UseCase.swift", "repository: ",
            "request: PATCH /api/v1/items/\(id)",
            "reply: 200 OK", "state: loaded",
        ] {
            rest = rest.drop { !$0.contains(part) }
            #expect(rest.popFirst() != nil, "\(part)")
        }
        #expect(try await machine.prices() == ["Lamp 12.00"])
    }

    @Test func aFailureKeepsItsStatusAndShowsWhereItChangesItsType() async throws {
        let result = try await Machine.registered().run("trace user 42 --code")
        #expect(result.status == 6)
        for part in ["NetworkError.status(404)", "│ case (404, _)", "│ case .notFound(.user", "│ setState(isCancelled"]
        {
            #expect(result.output.contains(part), "\(result.output)")
        }
    }

    @Test func noSecretIsShown() async throws {
        let machine = try await Machine.registered()
        let output = try await machine.succeed(
            "trace --code login me@x.test --password-stdin", input: "marker-password")
        #expect(output.contains("POST /api/v1/auth/login") && !output.contains("marker-password"))
        #expect(output.firstMatch(of: /[0-9a-f]{48}/) == nil)
        #expect(try await machine.run("trace").status == 2)
    }
}
