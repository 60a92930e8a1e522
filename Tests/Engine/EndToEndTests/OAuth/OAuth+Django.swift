import Foundation
import Testing

@testable import StrataDomain
@testable import StrataTestSupport

/// The device flow against django-oauth-toolkit. curl stands in for the user's browser.
@Suite(.enabled(if: Project.hasPeers))
struct DeviceFlowTests {
    let site: DjangoSite
    let machine = Machine(server: "shop")

    init() async throws {
        site = try await DjangoSite(signIn: "oauth")
        try await machine.succeed("server add shop \(site.url) --api django --oauth \(origin)/o --client-id strata")
    }

    private var origin: String { String(site.url.dropLast("/api".count)) }

    /// Starts a login, and answers its code on the site's pages.
    private func login(answering action: String?) async throws -> Child {
        let login = try machine.start("login")
        try await eventually("a code: \(login.errors)") { login.errors.contains("Waiting") }
        let code = try #require(login.errors.firstMatch(of: /enter the code (\S+)/)?.1)
        guard let action else { return login }
        let browser = """
            visit() { curl -fsS -b "$STRATA_HOME/jar" -c "$STRATA_HOME/jar" -o /dev/null "$@"; }
            post() { visit "$1" && visit "$@" -d "csrfmiddlewaretoken=$(awk '$6 == "csrftoken" { print $7 }' "$STRATA_HOME/jar")"; }
            post \(origin)/accounts/login/ -d username=demo -d password=demo-password &&
            post \(origin)/o/device/ -d user_code=\(code) && post \(origin)/o/device-confirm/strata/\(code) -d action=\(action)
            """
        try #require(try await machine.shell(browser).errors == "")
        return login
    }

    @Test func anApprovedSignInIsRotatedAndThenRevoked() async throws {
        #expect(try await login(answering: "accept").end().output == "Signed in as Demo User.\n")
        let tokens = try #require(machine.home.entries.first { $0.hasSuffix("/tokens") })
        var seen: Set<String> = []
        try await eventually("two rotations") {
            try await machine.succeed("whoami")
            seen.insert(try machine.home.read(tokens).asJSON()["refresh"] as? String ?? "")
            return seen.count == 3
        }
        let stolen = Machine(server: "shop")
        try #require(try await stolen.shell("cp -r \(machine.home.path)/* $STRATA_HOME").status == 0)
        #expect(try await machine.json("logout")["server_told"] as? Bool == true)
        #expect(try await stolen.run("--json whoami").failure == "4 unauthorized")
    }

    @Test func aDenialAnInterruptionAndAWrongClientSignNoOneIn() async throws {
        let denied = try await login(answering: "deny").end()
        #expect(denied.status == 4 && denied.errors.contains("declined"))
        let waiting = try await login(answering: nil)
        waiting.send(SIGINT)
        #expect(try await waiting.end().status == 130)
        try await machine.succeed("server add other \(site.url) --api django --oauth \(origin)/o --client-id nobody")
        #expect(try await machine.run("--server other login").errors.contains("client-id"))
        #expect(try await machine.json("status")["account"] is NSNull)
    }
}
