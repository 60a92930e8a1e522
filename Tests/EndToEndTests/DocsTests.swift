import Foundation
import Testing

@testable import DataLayer
@testable import Domain
@testable import Infrastructure
@testable import Presentation
@testable import TestSupport

/// Keeps the docs equal to the code. With STRATA_UPDATE_DOCS=1, the two tables are rewritten first.
struct DocsTests {
    private typealias Row = (cause: String, reason: NetworkError.Reason, operation: DataLayer.Operation, fault: String?)

    private static func status(
        _ code: Int, _ cause: String, _ operation: DataLayer.Operation = .read(.item(ItemID("42")))
    ) -> Row {
        (cause, .status(HTTPResponse(HTTPStatus(code))), operation, "status \(code)")
    }

    private static func transport(_ failure: NetworkError.TransportFailure) -> Row {
        let (cause, fault): (String, String?) =
            switch failure {
            case .badRequest: ("a control character in a header", nil)
            case .nameNotFound: ("an unknown host", nil)
            case .refused: ("nothing is listening", nil)
            case .timedOut: ("no answer in time", "stall")
            case .connectionLost: ("the connection breaks", "drop-before")
            case .cancelled: ("Ctrl-C", "slow")
            case .plainHTTP: ("http beyond loopback", nil)
            case .tlsCertificate: ("an untrusted certificate", nil)
            case .tlsHostName: ("another host's certificate", nil)
            case .tlsPin: ("not the pinned key", nil)
            case .tlsHandshake: ("TLS fails otherwise", nil)
            case .tlsAuthorityFile: ("an unreadable `--ca` file", nil)
            }
        return (cause, .transport(failure), .read(), fault)
    }

    private static var rows: [Row] {
        NetworkError.TransportFailure.allCases.map(transport) + [
            status(401, "401 at login", .login), status(401, "401 for a fresh token"),
            ("a rejected refresh", .signedOut, .read(), "revoked"),
            status(403, "403"), status(404, "404 or 410"), status(408, "408"), status(409, "409 or 412"),
            status(422, "400, 413, 415 or 422"),
            status(429, "429"), status(407, "407, 421 or 425"), status(418, "any other 4xx"), status(503, "503"),
            status(500, "any other 5xx"),
            status(300, "a 3xx that leads nowhere"),
            ("a redirect that a write may not follow", .redirect(.notFollowed), .read(), nil),
            ("a sixth redirect", .redirect(.tooMany(limit: 5)), .read(), nil),
            ("https to http", .redirect(.toPlainHTTP), .read(), nil),
            ("not HTTP", .invalidResponse, .read(), nil), ("no body", .emptyBody, .read(), "empty"),
            ("a web page", .decoding(.html), .read(), "html"),
            ("broken JSON", .decoding(.notJSON), .read(), "malformed"),
            ("a field that does not fit", .decoding(.field("price")), .read(), nil),
            ("a reply past the limit", .tooLarge(limit: 64 << 20), .read(), nil),
            ("a write whose reply is lost", .transport(.connectionLost), .write(), "drop-after"),
        ]
    }

    private func message(_ error: NetworkError, _ operation: DataLayer.Operation) -> UserMessage {
        UserMessage(ErrorMapper(operation: operation, hasAccount: true, fieldErrors: { _ in [] }).map(error))
    }

    /// The rows below the heading row that begins with `start` must be `rows`.
    private func expectTable(in path: String, startingWith start: String, toBe rows: [String]) throws {
        var lines = try Project.read(path).components(separatedBy: "\n")
        let first = try #require(lines.firstIndex { $0.hasPrefix(start) }) + 2
        let range = first..<first + lines[first...].prefix { $0.hasPrefix("|") }.count
        guard ProcessInfo.processInfo.environment["STRATA_UPDATE_DOCS"] == nil else {
            lines.replaceSubrange(range, with: rows)
            return try lines.joined(separator: "\n").write(
                toFile: Project.root + "/" + path, atomically: true, encoding: .utf8)
        }
        #expect(Array(lines[range]) == rows)
    }

    @Test func theTableOfErrorsIsWhatTheCodeDoes() throws {
        try expectTable(
            in: "docs/errors.md", startingWith: "| cause |",
            toBe: Self.rows.map { row in
                let error = NetworkError(row.reason, mayHaveLanded: true)
                let message = message(error, row.operation)
                let cells = [
                    row.cause, "`\(error)`", "`\(message.error?.summary ?? "")`", message.text,
                    "\(message.code.status)", row.fault.map { "`\($0)`" } ?? "",
                ]
                return "| " + cells.joined(separator: " | ") + " |"
            })
    }

    @Test func everyStatusHasASentenceAndAdvice() {
        for code in 100...599 where code / 100 != 2 {
            let message = message(NetworkError(.status(HTTPResponse(HTTPStatus(code)))), .read())
            #expect(
                message.text.hasSuffix(".") && message.advice.hasSuffix(".") && message.code.status != 0
                    && !message.text.contains("("))
        }
    }

    @Test func theListOfCommandsIsTheCommandTable() throws {
        let rows = Command.all.map {
            "| `\($0.usage.text.replacing("|", with: "\\|"))` | \([$0.summary, $0.detail].joined(separator: " ").trimmed) |"
        }
        try expectTable(in: "docs/commands.md", startingWith: "| command |", toBe: rows)
        try expectTable(
            in: "docs/commands.md", startingWith: "| option |",
            toBe: Command.options.map { "| `\($0.parameter.synopsis)` | \($0.summary) |" })
    }

    @Test func noDocNamesAFileOrATypeThatIsGone() throws {
        let folders = [
            "Sources", "Support", "Tests", "Plugins", "Examples/embedding/Sources", "Benchmarks/Sources", "docs",
        ]
        let files = try folders.flatMap { folder in
            try FileManager.default.subpathsOfDirectory(atPath: Project.root + "/" + folder).map { folder + "/" + $0 }
        }
        let code = try (files.filter { $0.hasSuffix(".swift") || $0.hasSuffix(".patch") } + ["Package.swift"]).map(
            Project.read
        ).joined()
        let words = Set(
            code.utf8.split { !CharacterSet.alphanumerics.contains(Unicode.Scalar($0)) }.map { String(Substring($0)) })
        let patch = try Project.read("docs/adapting.patch")

        for page in files.filter({ $0.hasSuffix(".md") }) + [
            "README.md", "Examples/django/README.md", "Sources/Presentation/Shell/Demo/Tour.swift",
        ] {
            let text = try Project.read(page)
            var named = text.matches(
                of: /\b(?:Sources|Support|Tests|Plugins|Examples|Benchmarks|docs|scripts)\/[\w\/+.-]*\w/
            ).map { String($0.output) }
            if page.hasSuffix(".md") {
                named += text.matches(of: /\]\(([^)#:]+)[)#]/).map { "\(Files.folder(of: page))/\($0.1)" }
                #expect(
                    text.matches(of: /`([A-Z][a-z]\w*)[`.<(]/).map { String($0.1) }.filter { !words.contains($0) }
                        == [], "\(page)")
                let bare = text.matches(of: /[` ]([A-Z][\w+]*\.swift)/).map { String($0.1) }
                #expect(
                    bare.filter { name in name != "Package.swift" && !files.contains { $0.hasSuffix("/" + name) } }
                        == [], "\(page)")
            }
            #expect(
                named.filter { !Files.exists(Project.root + "/" + $0) && !patch.contains("+++ b/" + $0) } == [],
                "\(page)")
        }
    }
}
