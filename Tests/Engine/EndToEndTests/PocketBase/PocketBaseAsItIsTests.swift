import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// PocketBase with other settings than the example's.
@Suite(.enabled(if: PocketBaseSite.isAtHand))
struct PocketBaseAsItIsTests {
    let site: PocketBaseSite

    init() async throws { site = try await PocketBaseSite() }

    @Test func anEmptiedTableOfChangesHidesNoRecord() async throws {
        try await site.machine().importing("name,price\nLamp,1\nVase,2\n")
        try await site.admin()(.delete, "collections/items_changes/truncate", [:])
        let machine = try await site.machine()
        #expect(try await machine.prices() == ["Lamp 1.00", "Vase 2.00"])
        #expect(try await machine.succeed("server check").contains("trimmed or emptied"))
    }

    @Test func anImportWaitsOutARateRule() async throws {
        let rule = JSONValue.object([
            "label": .string("items:create"), "maxRequests": .integer(4), "duration": .integer(1),
        ])
        try await site.admin()(
            .patch, "settings", ["rateLimits": .object(["enabled": .bool(true), "rules": .array([rule])])])
        let machine = try await site.machine()
        #expect(try await machine.importing("name,price\n" + (1...6).map { "N\($0),1\n" }.joined()).status == 0)
        #expect(try await machine.run("items edit --where 'price>0' price+=1 --yes").status == 0)
        #expect(try await machine.prices() == (1...6).map { "N\($0) 2.00" })
    }

    @Test func anUploadGoesInABatchWhereNoEditCanComeBetween() async throws {
        let gateway = Gateway(to: site.url)
        let machine = try await site.machine(through: gateway.url)
        let id = try await machine.add("name=Lamp price=1")
        try machine.home.write("dot.gif", Data(base64Encoded: "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=")!)
        #expect(try await machine.json("image upload \(id) $STRATA_HOME/dot.gif")["image_url"] is String)
        #expect(gateway.requests.last?.path == "/api/batch")
    }

    @Test func aLostCreateIsFoundUnderAnotherPatternOfIDs() async throws {
        let gateway = Gateway(to: site.url)
        let machine = try await site.machine(through: gateway.url)
        gateway.apply { request, forward in
            guard request.path.hasSuffix("/items/records"), request.head.hasPrefix("POST") else { return nil }
            gateway.clear()
            _ = forward()
            return .http(502)
        }
        try await site.setIDPattern("^[a-zA-Z0-9]+$")
        try await machine.succeed("items add name=Once price=1")
        #expect(try await machine.names() == ["Once"])
    }

    @Test func aSecondFactorOrAnUnverifiedEmailIsNamed() async throws {
        let machine = try await site.machine()
        let admin = try await site.admin()
        try await admin(
            .patch, "collections/users",
            ["otp": .object(["enabled": .bool(true)]), "mfa": .object(["enabled": .bool(true)])])
        let login = try await machine.run("login demo@example.com --password-stdin", input: "demo-password")
        #expect(login.errors.contains("second factor"))

        try await admin(.patch, "collections/users", ["authRule": .string("verified = true")])
        let register = try await machine.run("register new@x.test name=New --password-stdin", input: "marker-password")
        #expect(register.status == 4)
        #expect(register.errors.contains("verified"))
    }
}
