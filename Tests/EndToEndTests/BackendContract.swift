import Foundation
import Testing

@testable import Composition
@testable import Domain
@testable import Infrastructure
@testable import TestSupport

/// The example Django site, in a process of its own.
struct DjangoSite {
    let folder = TemporaryFolder()
    let url: String
    private let process: Child

    init(paging: String = "page", rotates: Bool = true) async throws {
        let port = ScriptedServer.freePort()
        let settings = [
            "SHOP_DATA": folder.path, "SHOP_PAGING": paging, "SHOP_ROTATE": rotates ? "yes" : "no",
            "SHOP_TOKEN_SECONDS": "2",
        ]
        process = try Child(
            [Project.root + "/Examples/django/run", "\(port)"],
            environment: ProcessInfo.processInfo.environment.merging(settings) { $1 })
        url = "http://127.0.0.1:\(port)/api"
        _ = try await process.firstLine()
        let (transport, request) = (CurlTransport(), HTTPRequest(.get, Address(url + "/me/")!))
        try await eventually("Django: \(process.errors)") { await (try? transport.send(request)) != nil }
    }
}

/// What the repositories of every backend must do, against the real server.
@MainActor @Suite(.enabled(if: Project.hasPeers))
final class BackendContract {
    private let home = TemporaryFolder()
    private var server: Any?

    private func signIn(to dialect: String) async throws -> (app: UseCases, items: any ItemRepository) {
        let url: String
        if dialect == "django" {
            let site = try await DjangoSite()
            (server, url) = (site, site.url)
        } else {
            let served = try await Served()
            (server, url) = (served, served.url)
        }
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": home.path])
        let profile = ServerProfile(name: "it", url: url, dialect: dialect)
        let (login, name) = (try strata.useCases(for: profile).login, dialect == "django" ? "demo" : "demo@example.com")
        await #expect(throws: AppError.invalidCredentials) {
            try await login.login(name: name, password: Password("wrong"))
        }
        _ = try await login.login(name: name, password: Password("demo-password"))
        let app = try strata.useCases(for: profile)
        return (app, try #require(app.browse as? StoredThenFreshItems).catalogue.server)
    }

    @Test(arguments: ["reference", "django"])
    func itemsAreWrittenReadAndRefusedAlike(dialect: String) async throws {
        let (app, items) = try await signIn(to: dialect)
        var fields = ItemFields(
            name: "한글 a+b&c", price: Price(cents: 7)!, category: "food", description: "Two\nlines", tags: ["a,b", "c"])
        let made = try await items.create(fields, key: "1")
        #expect(try await items.item(withID: made.id) == made && made.fields == fields)

        fields.description = ""
        let edited = try await items.update(made, to: fields, key: "2")
        #expect(edited.fields == fields && edited.version > made.version)
        await #expect(throws: AppError.conflict(.refused)) { try await items.update(made, to: fields, key: "3") }
        await #expect(throws: AppError.conflict(.refused)) { try await items.delete(made, key: "4") }

        fields.name = String(repeating: "x", count: 201)
        #expect(
            await #expect(throws: AppError.self) { try await items.create(fields, key: "5") }?.summary
                == "invalidInput(name)")
        try await items.delete(edited, key: "6")
        await #expect(throws: AppError.notFound(.item(made.id))) { try await items.item(withID: made.id) }

        #expect(try await app.users.editProfile(name: "New Name Here", bio: nil).name == "New Name Here")
        #expect(await app.status.checkRoutes().compactMap(\.problem) == [])
    }
}

@Suite(.enabled(if: Project.hasPeers))
struct DjangoTests {
    @Test(arguments: [("page", true), ("offset", true), ("cursor", true), ("none", false)])
    func theWholeJobWorksWithTwoSecondTokens(paging: String, rotates: Bool) async throws {
        let site = try await DjangoSite(paging: paging, rotates: rotates)
        let machine = Machine(server: "shop")
        try await machine.succeed("server add shop \(site.url) --api django")
        try await machine.succeed("login demo --password-stdin", input: "demo-password")
        #expect(try await Set(machine.names()).count == 1_000)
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
