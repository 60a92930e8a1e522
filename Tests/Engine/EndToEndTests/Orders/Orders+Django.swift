import Testing

@testable import StrataTestSupport

@Test(.enabled(if: Project.hasPeers))
func ordersWorkOnDjangoWithNoCodeOfTheirOwn() async throws {
    let site = try await DjangoSite()
    let machine = Machine(server: "shop")
    try await machine.succeed("server add shop \(site.url) --api django")
    try await machine.succeed("login demo --password-stdin", input: "demo-password")
    let item = try await machine.add("name=Teapot price=9 --offline")
    try await machine.succeed("orders add customer=Corner item=\(item) status=paid --offline")
    try await machine.succeed("sync")
    try await machine.succeed("orders ship 1")
    #expect(try await machine.succeed("orders list --status shipped").contains("Teapot"))
    #expect(try await machine.run("items delete \(item) --yes").status == 7)
    withExtendedLifetime(site) {}
}
