import Foundation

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
