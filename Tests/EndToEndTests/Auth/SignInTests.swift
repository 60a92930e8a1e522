import Foundation
import Testing

@testable import StrataTestSupport

struct SignInTests {
    @Test func aRefreshThatGetsInvalidGrantEndsTheSignIn() async throws {
        let setup = try await Setup()
        setup.gateway.apply { request, _ in
            request.path.hasSuffix("refresh") ? .http(400, #"{"error":"invalid_grant"}"#) : nil
        }
        try await setup.server.fault("expired")
        let result = try await setup.machine.run("whoami")
        #expect(result.status == 4 && result.errors.contains("has ended"))
    }

    @Test func aRefreshWithNoNewRefreshTokenKeepsTheOldOne() async throws {
        let setup = try await Setup()
        setup.gateway.apply { _, forward in forward().replacing("refresh_token", with: "other") }
        for _ in 1...2 {
            try await setup.server.fault("expired")
            try await setup.machine.succeed("whoami")
        }
    }

    /// libcurl refuses each of these before it looks up any name.
    @Test(arguments: [
        "http://me:marker@127.0.0.1:x80", "htp://me:marker@127.0.0.1:1", "http://me:marker/1@127.0.0.1:1",
    ])
    func aProxysPasswordIsNowhere(proxy: String) async throws {
        let machine = Machine(server: "http://shop.invalid")
        machine["http_proxy"] = proxy
        var shown = try await machine.run("--allow-http --verbose login a@b --password-stdin", input: "x").errors
        shown += try await machine.succeed("why")
        shown += machine.home.entries.compactMap { try? machine.home.read($0) }.joined()
        #expect(shown.contains("auth/login") && !shown.contains("marker"))
    }
}
