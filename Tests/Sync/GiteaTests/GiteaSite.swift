import Foundation
import Testing

@testable import StrataTestSupport

/// A real Gitea, a new repository in it, and the example's program, which reaches Gitea through a gateway.
struct GiteaSite {
    static let binary = ProcessInfo.processInfo.environment["GITEA"]
    private static let program = Project.root + "/Examples/issues/.build/debug/issues"

    let gateway: Gateway
    let home = TemporaryFolder()
    private let folder = TemporaryFolder()
    private let server: Child
    private let api: String
    private let token: String

    init() async throws {
        let port = ScriptedServer.freePort()
        api = "http://127.0.0.1:\(port)/api/v1"
        server = try Child(
            [Project.root + "/Examples/issues/gitea", folder.path, "\(port)"],
            environment: ["PATH": Project.path, "GITEA": Self.binary ?? ""])
        try await eventually("Gitea to start: \(server.errors)") { [server] in server.errors.contains("Prepare to run")
        }
        try await Child([
            "curl", "-s", "--noproxy", "*", "--retry", "30", "--retry-connrefused", "--retry-delay", "1",
            api + "/version",
        ]).end()
        token = try folder.read("token").trimmingCharacters(in: .newlines)
        gateway = Gateway(to: api + "/repos/demo/r")
        try await curl("POST", "../../../user/repos", #"{"name":"r"}"#)
    }

    /// Asks Gitea directly, as another user would.
    @discardableResult
    func curl(_ method: String, _ path: String, _ json: String = "") async throws -> String {
        let headers = ["-H", "Authorization: token \(token)", "-H", "Content-Type: application/json"]
        let result = try await Child(
            ["curl", "-sSf", "--noproxy", "*", "-X", method, "-d", json] + headers + ["\(api)/repos/demo/r/\(path)"]
        ).end()
        try #require(result.status == 0, "\(result.errors)")
        return result.output
    }

    /// The values of one key in a list.
    func values(_ key: String, at path: String) async throws -> [String] {
        let rows = try JSONSerialization.jsonObject(with: Data(await curl("GET", path).utf8)) as? [[String: Any]]
        return try #require(rows).compactMap { $0[key] as? String }.sorted()
    }

    func start(_ arguments: [String], token other: String? = nil) throws -> Child {
        try Child(
            [Self.program] + arguments,
            environment: ["GITEA_REPOSITORY": gateway.url, "GITEA_TOKEN": other ?? token, "ISSUES_HOME": home.path])
    }

    /// Runs a command that must succeed. Spaces separate its arguments.
    @discardableResult
    func run(_ line: String) async throws -> String {
        let result = try await start(line.split(separator: " ").map(String.init)).end()
        try #require(result.status == 0, "\(line): \(result.errors)")
        return result.output
    }
}
