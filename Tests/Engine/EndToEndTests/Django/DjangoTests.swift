import Foundation
import Testing

@testable import StrataTestSupport

@Suite(.enabled(if: Project.hasPeers))
struct DjangoTests {
    @Test(arguments: [("page", true), ("offset", true), ("cursor", true), ("none", false)])
    func theWholeJobWorksWithTwoSecondTokens(paging: String, rotates: Bool) async throws {
        let site = try await DjangoSite(paging: paging, rotates: rotates)
        let machine = Machine(server: "shop")
        try await machine.succeed("server add shop \(site.url) --api django")
        try await machine.succeed("login demo --password-stdin", input: "demo-password")
        var pages: [String] = []
        for page in [1, 7] { pages.append(try await machine.succeed("items list --page \(page)")) }
        if ["page", "offset"].contains(paging) {
            #expect(try machine.home.read("state/strata.log").ranges(of: #/GET \S*/items/\S* → 200/#).count <= 5)
        }
        #expect(try await Set(machine.names()).count == 1_000)
        for (page, text) in zip([1, 7], pages) {
            #expect(try await machine.succeed("items list --page \(page) --offline") == text)
        }
        #expect(
            try await machine.json("items list --tag odd")["total_count"] as? Int == 500,
            "The site itself ignores a tag")

        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("items edit \(id) price=2")
        try machine.home.write("dot.gif", Data(base64Encoded: "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=")!)
        #expect(
            try await machine.shell(
                "cd $STRATA_HOME; strata image upload \(id) dot.gif && strata image save \(id) out && cmp out dot.gif"
            ).status == 0)

        try await machine.succeed("items edit \(id) name=Offline --offline")
        try await machine.succeed("items delete 1 --yes --offline")
        try await machine.succeed("sync")
        try await machine.succeed("export $STRATA_HOME/all.csv")
        try machine.home.write(
            "all.csv",
            try machine.home.read("all.csv").replacing("\"Offline\",\"2.00\"", with: "\"Offline\",\"3.00\"")
                + ",Imported,4\n")
        #expect(try await machine.succeed("import $STRATA_HOME/all.csv") == "Added 1, changed 1 and left 999 alone.\n")
        #expect(try await machine.json("items show \(id)")["price"] as? String == "3.00")

        for command in ["user 1", "feed", "fault list", "profile edit bio=x"] {
            #expect(try await machine.run("--json " + command).failure == "1 unsupported")
        }
        try await eventually("two refreshes") {
            try await machine.succeed("whoami")
            return try machine.home.read("state/strata.log").ranges(of: "token/refresh/ → 200").count >= 2
        }
        withExtendedLifetime(site) {}
    }
}
