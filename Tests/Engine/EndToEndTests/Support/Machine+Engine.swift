import Foundation
import Testing

@testable import StrataTestSupport

extension Machine {
    func outboxStates() async throws -> [String] {
        try await (json("outbox --offline")["entries"] as? [[String: Any]] ?? []).compactMap { $0["state"] as? String }
    }

    /// Imports a file with this text.
    @discardableResult
    func importing(_ text: String, _ options: String = "", as name: String = "in.csv") async throws -> Child.Result {
        try await run("import \(try home.write(name, text)) \(options)")
    }

    var database: String {
        get throws { try #require(home.entries.first { $0.hasPrefix("data/servers/") && $0.hasSuffix(".sqlite") }) }
    }
}
