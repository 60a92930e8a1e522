import Foundation
import Testing

/// One user's machine: a home of its own, on which the built binary runs.
final class Machine: Sendable {
    /// On Linux the tests' own program stands beside it. On a Mac, that is one of the toolchain's.
    static let built =
        (TestPlatform.isLinux
            ? URL(filePath: CommandLine.arguments[0]).deletingLastPathComponent().path : Project.root + "/.build/debug")
        + "/strata"
    /// STRATA_TEST_BINARY names another client, such as a released one, to see which tests it fails.
    static let binary = ProcessInfo.processInfo.environment["STRATA_TEST_BINARY"] ?? built

    let home = TemporaryFolder()
    private let binary: String
    private let variables: Shared<[String: String]>

    init(server: String? = nil, binary: String = Machine.binary) {
        self.binary = binary
        variables = Shared(["STRATA_HOME": home.path, "PATH": Project.path, "TERM": "xterm"])
        self["STRATA_SERVER"] = server
    }

    /// Signed in to a new account, which has no items.
    static func registered(on server: String? = nil, as email: String = "me@x.test") async throws -> Machine {
        let machine = Machine(server: server)
        try await machine.succeed("register \(email) name=Me --password-stdin", input: "marker-password\n")
        return machine
    }

    /// Another machine of the user that `registered` made.
    static func signedIn(to server: String) async throws -> Machine {
        let machine = Machine(server: server)
        try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
        return machine
    }

    subscript(variable: String) -> String? {
        get { variables.value[variable] }
        set { variables.update { $0[variable] = newValue } }
    }

    /// `arguments` are split by /bin/sh, so they may hold quotes, and $STRATA_HOME.
    func start(_ arguments: String, input: String = "", terminal: String? = nil) throws -> Child {
        try Child(
            ["/bin/sh", "-c", "exec \"$0\" \(arguments)", binary], environment: variables.value, input: input,
            terminal: terminal)
    }

    func shell(_ script: String) async throws -> Child.Result {
        try await Child(
            ["/bin/sh", "-c", "strata() { \"$0\" \"$@\"; }; " + script, binary], environment: variables.value
        ).end()
    }

    @discardableResult
    func run(_ arguments: String, input: String = "") async throws -> Child.Result {
        try await start(arguments, input: input).end()
    }

    @discardableResult
    func succeed(_ arguments: String, input: String = "", sourceLocation: SourceLocation = #_sourceLocation)
        async throws -> String
    {
        let result = try await run(arguments, input: input)
        try #require(result.status == 0, "\(arguments): \(result.errors)", sourceLocation: sourceLocation)
        return result.output
    }

    func json(_ arguments: String) async throws -> [String: Any] { try await succeed("--json " + arguments).asJSON() }

    // BEGIN engine
    private static let binariesWithEngine = Shared<[String: Bool]>([:])

    /// Whether the binary is the full app.
    var hasEngine: Bool {
        get async throws {
            if let known = Self.binariesWithEngine.value[binary] { return known }
            let hasSync = try await Machine(binary: binary).run("help sync").status == 0
            Self.binariesWithEngine.update { $0[binary] = hasSync }
            return hasSync
        }
    }
    // END engine

    /// The path of one of the app's files, relative to `home`.
    func path(_ name: String, in folder: String) async throws -> String {
        // BEGIN engine
        if try await !hasEngine { return "\(folder)/plain/\(name)" }
        // END engine
        return "\(folder)/\(name)"
    }

    private var wholeList: String {
        get async throws {
            // BEGIN engine
            if try await hasEngine { return "items list --all" }
            // END engine
            return "items list --per-page 1000"
        }
    }

    func names(_ command: String? = nil) async throws -> [String] {
        let command = if let command { command } else { try await wholeList }
        return try await (json(command)["items"] as? [[String: Any]] ?? []).compactMap { $0["name"] as? String }
    }

    /// Each item as its name and price, in order of name.
    func prices() async throws -> [String] {
        try await (json(wholeList + " --sort name")["items"] as? [[String: Any]] ?? []).map {
            "\($0["name"] ?? "") \($0["price"] ?? "")"
        }
    }

    func add(_ fields: String) async throws -> String {
        try #require(try await json("items add " + fields)["id"] as? String)
    }
}

/// `strata serve` in a process of its own. It can be stopped, and started again with the same data and port.
final class Served {
    let machine = Machine(binary: Machine.built)
    private var process: Child?
    private(set) var url = ""

    init(prepare: (TemporaryFolder) async throws -> Void = { _ in }) async throws {
        try await prepare(machine.home)
        try await start()
    }

    func fault(_ words: String) async throws { try await machine.succeed("--server \(url) fault \(words)") }

    func start() async throws {
        let process = try machine.start("serve --faults --port \(URLComponents(string: url)?.port ?? 0)")
        self.process = process
        url = try await process.firstLine()
    }

    func stop() { process = nil }
}

extension String {
    /// The last line, as a JSON object.
    func asJSON() throws -> [String: Any] {
        try #require(
            try JSONSerialization.jsonObject(with: Data((split(separator: "\n").last ?? "").utf8)) as? [String: Any])
    }
}

extension Child.Result {
    /// The exit status and the code of a `--json` failure.
    var failure: String {
        "\(status) \(((try? errors.asJSON())?["error"] as? [String: Any])?["code"] as? String ?? errors)"
    }
}
