import Foundation

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// The example Django site, in a process of its own.
struct DjangoSite {
    let folder = TemporaryFolder()
    let url: String
    private let process: Child

    init(
        paging: String = "page", rotates: Bool = true, signIn: String = "jwt", tokenSeconds: Int = 2,
        app: (name: String, files: [String: String])? = nil
    ) async throws {
        let port = ScriptedServer.freePort()
        var settings = [
            "SHOP_DATA": folder.path, "SHOP_PAGING": paging, "SHOP_ROTATE": rotates ? "yes" : "no",
            "SHOP_TOKEN_SECONDS": "\(tokenSeconds)", "SHOP_AUTH": signIn,
        ]
        if let app {
            for (name, text) in app.files { try folder.write("\(app.name)/\(name)", text) }
            settings["PYTHONPATH"] = folder.path
            settings["DJANGO_SETTINGS_MODULE"] = app.name + ".settings"
            let python = [Project.root + "/.build/python/django/bin/python", "-B"]
            let manage = [Project.root + "/Examples/django/manage.py", "migrate", "--run-syncdb"]
            try await Child(python + manage, environment: settings).end()
        }
        process = try Child(
            [Project.root + "/Examples/django/run", "\(port)"],
            environment: ProcessInfo.processInfo.environment.merging(settings) { $1 })
        url = "http://127.0.0.1:\(port)/api"
        _ = try await process.firstLine()
        let (transport, request) = (CurlTransport(), HTTPRequest(.get, Address(url + "/me/")!))
        try await eventually("Django: \(process.errors)") { await (try? transport.send(request)) != nil }
    }
}

extension RealServer {
    static func django() async throws -> RealServer {
        let site = try await DjangoSite(tokenSeconds: 300)
        try Database(path: site.folder.path + "/shop.sqlite", migrations: []).execute("DELETE FROM shop_item")
        return RealServer(api: "django", url: site.url, loginName: "demo", process: site)
    }
}
