// needs: Files Pictures Demo
import Foundation
import Testing

@testable import Composition
@testable import DataLayer
@testable import Domain
@testable import Infrastructure
@testable import TestSupport

/// What the repositories of every backend must do, against the real server.
@MainActor @Suite(.enabled(if: Project.hasPeers))
final class BackendContract {
    private let home = TemporaryFolder()
    private var server: Any?

    private func signIn(to api: String) async throws -> (app: UseCases, items: any RecordRepository) {
        let url: String
        if api == "django" {
            let site = try await DjangoSite()
            (server, url) = (site, site.url)
        } else {
            let served = try await Served()
            (server, url) = (served, served.url)
        }
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": home.path])
        let profile = ServerProfile(name: "it", url: url, api: api)
        let (login, name) = (try strata.useCases(for: profile).login, api == "django" ? "demo" : "demo@example.com")
        await #expect(throws: AppError.invalidCredentials) {
            try await login.login(name: name, password: Password("wrong"))
        }
        _ = try await login.login(name: name, password: Password("demo-password"))
        let app = try strata.useCases(for: profile)
        return (
            app,
            RemoteRecordRepository(
                .items, api: try strata.api(for: profile, mode: .never),
                endpoints: api == "django" ? DjangoBackend() : ReferenceBackend())
        )
    }

    @Test(arguments: ["reference", "django"])
    func itemsAreWrittenReadAndRefusedAlike(api: String) async throws {
        let (app, items) = try await signIn(to: api)
        func fields(_ input: RecordInput, over base: AnyRecord? = nil) -> FieldValues {
            ItemFields.schema.apply(input, to: base?.fields).values
        }
        let new = fields([
            "name": "한글 a+b&c", "price": "0.07", "category": "food", "description": "Two\nlines", "tags": "a\\,b, c",
        ])
        let made = try #require(try await items.save(.creating(new), key: "1").record)
        #expect(try await items.record(withID: made.id).value == made && made.fields == new)

        let edit = Write.edit(made, to: fields(["description": ""], over: made))
        let edited = try #require(try await items.save(edit, key: "2").record)
        #expect(edited.fields == edit.mine && edited.version > made.version)
        await #expect(throws: AppError.conflict(.refused)) { try await items.save(edit, key: "3") }
        await #expect(throws: AppError.conflict(.refused)) { try await items.save(.delete(made), key: "4") }

        var tooLong = ItemFields()
        tooLong.name = String(repeating: "x", count: 201)
        #expect(
            await #expect(throws: AppError.self) { try await items.save(.creating(FieldValues(tooLong)), key: "5") }?
                .summary == "invalidInput(name)")
        _ = try await items.save(.delete(edited), key: "6")
        await #expect(throws: AppError.notFound(.record("item", id: made.id))) {
            try await items.record(withID: made.id)
        }

        #expect(try await app.users.editProfile(name: "New Name Here", bio: nil).name == "New Name Here")
        #expect(await app.serverCheck.check().compactMap(\.problem) == [])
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
