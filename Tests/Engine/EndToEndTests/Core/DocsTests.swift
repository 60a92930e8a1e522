import EngineEndpoints
import Foundation
import Testing

@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataData
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataPresentation
@testable import StrataTestSupport

/// Keeps the docs equal to the code. With STRATA_UPDATE_DOCS=1, the two tables are rewritten first.
struct DocsTests {
    private typealias Row = (
        cause: String, reason: NetworkError.Reason, operation: StrataData.Operation,
        recipe: (fault: String, command: String)?
    )

    private static func status(
        _ code: Int, _ cause: String, _ operation: StrataData.Operation = .read(.user("42")),
        command: String = "user 42"
    ) -> Row {
        (cause, .status(HTTPResponse(HTTPStatus(code))), operation, ("status \(code)", command))
    }

    private static func transport(_ failure: NetworkError.TransportFailure) -> Row {
        let (cause, fault): (String, String?) =
            switch failure {
            case .badRequest: ("a control character in a header", nil)
            case .workingOffline: ("`--offline`", nil)
            case .nameNotFound: ("an unknown host", nil)
            case .refused: ("nothing is listening", nil)
            case .timedOut: ("no answer in time", "stall")
            case .connectionLost: ("the connection breaks", "drop-before")
            case .cancelled: ("Ctrl-C", nil)
            case .plainHTTP: ("http beyond loopback", nil)
            case .tlsCertificate: ("an untrusted certificate", nil)
            case .tlsHostName: ("another host's certificate", nil)
            case .tlsPin: ("not the pinned key", nil)
            case .tlsHandshake: ("TLS fails otherwise", nil)
            case .tlsAuthorityFile: ("an unreadable `--ca` file", nil)
            }
        return (
            cause, .transport(failure), .read(),
            fault.map { ($0, failure == .timedOut ? "user 1 --timeout 0.2" : "user 1") }
        )
    }

    private static var rows: [Row] {
        NetworkError.TransportFailure.allCases.map(transport) + [
            status(401, "401 at login", .login, command: "login demo@example.com"),
            status(401, "401 for a fresh token"),
            ("a rejected refresh", .signedOut, .read(), ("revoked", "user 1")),
            status(403, "403"), status(404, "404 or 410"), status(408, "408"), status(409, "409 or 412"),
            status(422, "400, 415 or 422"), status(413, "413"),
            status(429, "429"), status(407, "407, 421 or 425"), status(418, "any other 4xx"), status(503, "503"),
            status(500, "any other 5xx"),
            status(300, "a 3xx that leads nowhere"),
            ("a redirect that a write may not follow", .redirect(.notFollowed), .read(), nil),
            ("a sixth redirect", .redirect(.tooMany(limit: 5)), .read(), nil),
            ("https to http", .redirect(.toPlainHTTP), .read(), nil),
            ("not HTTP", .invalidResponse, .read(), nil), ("no body", .emptyBody, .read(), ("empty", "user 1")),
            ("a web page", .decoding(.html), .read(), ("html", "user 1")),
            ("broken JSON", .decoding(.notJSON), .read(), ("malformed", "user 1")),
            ("a field that does not fit", .decoding(.field("price")), .read(), nil),
            ("a reply past the limit", .tooLarge(limit: 64 << 20), .read(), nil),
            (
                "a write whose reply is lost", .transport(.connectionLost), .write(),
                ("drop-after", "profile edit bio=x")
            ),
        ]
    }

    private func message(_ error: NetworkError, _ operation: StrataData.Operation) -> UserMessage {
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
                let error = NetworkError(row.reason, mayHaveBeenSaved: true)
                let message = message(error, row.operation)
                let cells = [
                    row.cause, "`\(error)`", "`\(message.error.summary)`", message.text,
                    "\(message.code.status)", row.recipe.map { "`fault \($0.fault)`, `\($0.command)`" } ?? "",
                ]
                return "| " + cells.joined(separator: " | ") + " |"
            })
    }

    @Test(arguments: rows.indices.filter { rows[$0].recipe != nil })
    func eachRecipeGivesItsRow(index: Int) async throws {
        let row = Self.rows[index]
        let recipe = try #require(row.recipe)
        let machine = try await Machine.registered()
        try await machine.succeed("fault " + recipe.fault)
        let result = try await machine.run(
            recipe.command + (recipe.command.hasPrefix("login") ? " --password-stdin" : ""), input: "demo-password")
        let expected = message(NetworkError(row.reason, mayHaveBeenSaved: true), row.operation)
        #expect(
            result.status == expected.code.status && result.errors.contains(expected.text),
            "\(row.cause): \(result.errors)")
    }

    @Test func everyStatusHasASentence() {
        for code in 100...599 where code / 100 != 2 {
            let message = message(NetworkError(.status(HTTPResponse(HTTPStatus(code)))), .read())
            #expect(message.text.hasSuffix(".") && message.code.status != 0 && !message.text.contains("("))
        }
    }

    @Test func theListOfCommandsIsTheCommandTable() async throws {
        let commands = try #require(try await Machine().json("help")["commands"] as? [[String: Any]]).map {
            $0.compactMapValues { $0 as? String }
        }
        // Every collection has the commands of items, so the page lists them once.
        let repeated = AppDefinition.shop.collections.map(\.schema).dropFirst().flatMap { schema in
            ["list", "show", "add", "edit", "delete"].map { "\(schema.name.plural) \($0) " }
        }
        let rows = commands.filter { !repeated.contains(where: $0["usage"]!.hasPrefix) }.map {
            "| `\($0["usage", default: ""].replacing("|", with: "\\|"))` | \(($0["summary"]! + " " + $0["detail"]!).trimmed) |"
        }
        try expectTable(in: "docs/commands.md", startingWith: "| command |", toBe: rows)
        let options = try #require(try await Machine().json("help")["options"] as? [[String: String]])
        try expectTable(
            in: "docs/commands.md", startingWith: "| option |",
            toBe: options.map { "| `\($0["usage"]!)` | \($0["summary"]!) |" })
    }

    /// A block of Swift that begins with a file's path quotes that file. A line with only `…` stands for what is left out.
    @Test(arguments: ["docs/architecture.md", "docs/adapting.md", "docs/swiftui.md", "docs/testing.md"])
    func eachExcerptIsInTheSource(page: String) throws {
        let excerpts = try Project.read(page).matches(of: /```swift\n *\/\/ (\S+\.swift)\n((?:.*\n)*?) *```/)
        #expect(!excerpts.isEmpty)
        for excerpt in excerpts {
            var source = try Project.read(String(excerpt.1)).filter { !$0.isWhitespace }[...]
            for piece in excerpt.2.filter({ !$0.isWhitespace }).split(separator: "…") {
                source = source[try #require(source.firstRange(of: piece), "\(excerpt.1): \(piece)").upperBound...]
            }
        }
    }

    @Test func noDocNamesAFileOrATypeThatIsGone() throws {
        let folders = [
            "Sources", "Engine", "Sync", "Support", "Tests", "Plugins", "Examples/embedding/Sources",
            "Examples/tracker/Sources", "Examples/ios", "Examples/tracker/Tests", "Benchmarks/Sources",
            "docs",
        ]
        let files = try folders.flatMap { folder in
            try FileManager.default.subpathsOfDirectory(atPath: Project.root + "/" + folder).map { folder + "/" + $0 }
        }
        let code = try (files.filter { $0.hasSuffix(".swift") } + ["Package.swift"]).map(
            Project.read
        ).joined()
        let words = Set(
            code.utf8.split { !CharacterSet.alphanumerics.contains(Unicode.Scalar($0)) }.map { String(Substring($0)) })

        // These pages name files and types that their readers create. The scripts that build their code check them.
        let lessons = ["docs/tutorial.md", "docs/sync.md", "docs/sync-in-the-app.md"]
        for page in files.filter({ $0.hasSuffix(".md") && !lessons.contains($0) }) + [
            "README.md", "Examples/django/README.md", "Examples/pocketbase/README.md",
            "Sources/Presentation/Commands/Demo/Tour.swift", "Engine/Shop/Commands/OfflineTour.swift",
        ] {
            let text = try Project.read(page)
            var named = text.matches(
                of: /\b(?:Sources|Engine|Sync|Support|Tests|Plugins|Examples|Benchmarks|docs|scripts)\/[\w\/+.-]*\w/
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
                named.filter { !Files.exists(Project.root + "/" + $0) } == [],
                "\(page)")
        }
    }
}
