import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// The example site as real ones are run: behind a proxy, and with others writing to its database.
@Suite(.enabled(if: Project.hasPeers))
struct DjangoDeploymentTests {
    let site: DjangoSite
    let gateway: Gateway
    let machine = Machine(server: "shop")

    init() async throws {
        site = try await DjangoSite()
        gateway = Gateway(to: site.url)
        try await machine.succeed("server add shop \(gateway.url) --api django")
        try await machine.succeed("login demo --password-stdin", input: "demo-password")
    }

    private func sql(_ statement: String) throws {
        try Database(path: site.folder.path + "/shop.sqlite", migrations: []).execute(statement)
    }

    @Test func aFreshReadWinsWhenTheTimeGoesBack() async throws {
        try await machine.succeed("sync")
        try sql("UPDATE shop_item SET name = 'Older', updated_at = '2001-01-01 00:00:00' WHERE id IN (1, 2)")
        try await machine.succeed("items edit 1 price=5")
        #expect(try await machine.names("search Older") == ["Older", "Older"])
    }

    @Test func anImportDoesNotRevertAChangeThatKeptItsTime() async throws {
        let file = try await machine.succeed("export")
        try sql("UPDATE shop_item SET name = 'Theirs' WHERE id = 1")
        #expect(
            try await machine.importing(file.replacing(#""Sample 0001","1.37""#, with: #""Sample 0001","9""#)).status
                == 7)
        #expect(try await machine.json("items show 1")["name"] as? String == "Theirs")
    }

    @Test func aWalkStartsAgainWhenTheListLosesItsLastPage() async throws {
        let latch = Latch()
        gateway.apply { request, _ in
            if request.path.contains("page=10") { latch.hold() }
            return nil
        }
        let list = try machine.start("--json items list --sort name")
        try await latch.waitUntilHeld()
        try sql("DELETE FROM shop_item WHERE id > 900")
        latch.release()
        #expect(try await list.end().output.asJSON()["total_count"] as? Int == 900)
    }

    @Test func onlyTheQueryOfTheNextLinkIsUsed() async throws {
        let stranger = ScriptedServer { _ in .http(404) }
        gateway.apply { [gateway] _, forward in forward().replacing(gateway.url, with: stranger.url + "/inner") }
        #expect(try await machine.names().count == 1_000)
        #expect(stranger.requests.isEmpty)
    }

    @Test func anExpiredTokenThatGets403IsRefreshed() async throws {
        gateway.apply { request, forward in
            let reply = forward()
            return .http(reply.status == 401 ? 403 : reply.status, reply.body)
        }
        try await eventually("a refresh") {
            try await machine.succeed("whoami")
            return gateway.requests.contains { $0.path.hasSuffix("refresh/") }
        }
        #expect(try await machine.json("status")["online"] as? Bool == true)
    }

    @Test func idsThatTieSortAsNumbers() async throws {
        try sql("UPDATE shop_item SET price = 1")
        #expect(try await machine.names("items list --sort price --per-page 2") == ["Sample 0001", "Sample 0002"])
    }

    @Test func anErrorThatIsABareListIsShown() async throws {
        gateway.apply { request, _ in request.path.hasSuffix("items/") ? .http(400, #"["The shop is closed."]"#) : nil }
        #expect(try await machine.run("items add name=A price=1").errors.contains("The shop is closed."))
    }

    @Test func aSignedPictureAddressIsStillTheSamePicture() async throws {
        try machine.home.write("dot.gif", Data(base64Encoded: "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=")!)
        gateway.apply { _, forward in forward().replacing(".gif\"", with: ".gif?signature=\(UUID())\"") }
        for line in [
            "image upload 1 $STRATA_HOME/dot.gif", "image save 1 $STRATA_HOME/a", "sync",
            "image save 1 $STRATA_HOME/b --offline",
            "items delete 1 --yes --offline",
        ] { try await machine.succeed(line) }
        try sql("UPDATE shop_item SET updated_at = '2999-01-01 00:00:00' WHERE id = 1")
        try await machine.succeed("sync")
    }

    @Test func theCheckSaysThatTheRaceIsOpenWhereNoETagComes() async throws {
        // The gateway drops the site's headers.
        #expect(try await machine.succeed("server check").contains("lacks If-Match on items"))
    }

    @Test func logoutBlacklistsTheRefreshToken() async throws {
        #expect(try await machine.json("logout")["server_told"] as? Bool == true)
    }
}
