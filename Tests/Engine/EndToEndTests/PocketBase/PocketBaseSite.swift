import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// The example PocketBase, in a process of its own.
struct PocketBaseSite {
    /// scripts/test names the binary, if there is one.
    static let binary = ProcessInfo.processInfo.environment["POCKETBASE"]
    static var isAtHand: Bool { binary != nil }

    let folder = TemporaryFolder()
    let url: String
    private let process: Child

    /// `migration` runs after the example's own.
    init(migration: String = "") async throws {
        let migrations = folder.path + "/migrations"
        try FileManager.default.copyItem(
            atPath: Project.root + "/Examples/pocketbase/pb_migrations", toPath: migrations)
        if !migration.isEmpty { try folder.write("migrations/1800000000_more.js", migration) }
        let port = ScriptedServer.freePort()
        process = try Child(
            [Project.root + "/Examples/pocketbase/run", "\(port)"],
            environment: ProcessInfo.processInfo.environment.merging([
                "SHOP_DATA": folder.path, "SHOP_MIGRATIONS": migrations,
            ]) { $1 })
        url = "http://127.0.0.1:\(port)"
        _ = try await process.firstLine()
        try await eventually("PocketBase: \(process.errors)") { await (try? send(.get, "health")) != nil }
    }

    func machine(through address: String? = nil) async throws -> Machine {
        let machine = Machine(server: "shop")
        try await machine.succeed("server add shop \(address ?? url) --api pocketbase")
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        return machine
    }

    /// Sends a request as the admin page does.
    func admin() async throws -> (HTTPRequest.Method, String, [String: JSONValue]) async throws -> Void {
        let account = ["admin@x.test", "admin-password"]
        try await Child([Self.binary ?? "", "superuser", "upsert"] + account + ["--dir", folder.path]).end()
        let login: [String: JSONValue] = ["identity": .string(account[0]), "password": .string(account[1])]
        let reply = try await send(.post, "collections/_superusers/auth-with-password", login)
        let token = try String(decoding: reply.body, as: UTF8.self).asJSON()["token"] as? String
        return { method, path, body in
            let reply = try await send(method, path, body, token: token)
            guard reply.status.category == .success else {
                throw GaveUp(description: String(decoding: reply.body, as: UTF8.self))
            }
        }
    }

    func setIDPattern(_ pattern: String) async throws {
        let script = """
            migrate((app) => {
                const items = app.findCollectionByNameOrId("items")
                items.fields.getByName("id").pattern = "\(pattern)"
                app.save(items)
            })
            """
        try folder.write("later/1900000000_ids.js", script)
        let migration = try await Child([
            Self.binary ?? "", "migrate", "up", "--dir", folder.path, "--migrationsDir", folder.path + "/later",
        ]).end()
        try #require(migration.output.contains("Applied"), "\(migration.errors)")
        // The running server reads its collections again when any is saved.
        try await admin()(.patch, "collections/orders", ["name": .string("orders")])
    }

    private func send(
        _ method: HTTPRequest.Method, _ path: String, _ body: [String: JSONValue] = [:], token: String? = nil
    )
        async throws -> HTTPResponse
    {
        var request = HTTPRequest(method, Address(url + "/api/" + path)!)
        request.body = body.isEmpty ? nil : .json(body)
        request.headers["Authorization"] = token
        return try await CurlTransport().send(request)
    }
}

extension RealServer {
    static func pocketBase() async throws -> RealServer {
        let site = try await PocketBaseSite()
        return RealServer(api: "pocketbase", url: site.url, loginName: "demo@example.com", process: site)
    }
}
