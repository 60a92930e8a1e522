package import EngineDomain
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The `server` commands.
package struct ServerCommands: CommandGroup {
    private let newName = Parameter.word("NAME")
    private let url = Parameter.word("URL")
    private let header = Parameter.option(
        "--header", "NAME", repeats: true, summary: "Send this header with each request. Its value is asked for.")
    /// The OAuth options, by the name of the server setting that each one sets.
    private let signIn: KeyValuePairs<String, Parameter> = [
        "oauth": .option("--oauth", "URL", summary: "Sign in through a browser, with this OAuth provider."),
        "client_id": .option("--client-id", "ID", summary: "The OAuth client id."),
        "scope": .option("--scope", "SCOPE", summary: "The OAuth scopes to ask for."),
        "audience": .option("--audience", "API_ID", summary: "The API that the OAuth token is for."),
        "client_secret": .option("--client-secret", summary: "Ask for the OAuth client secret."),
    ]
    private let name = Parameter.word("SERVER") { $0.shell.host.serverNames() }
    private let api: Parameter
    private let apis: [String]
    private let servers: any ServersUseCase
    private let check: Provider<any ServerCheckUseCase>

    private let savedCopies: () -> [String]

    /// The first of the `apis` is the default. `savedCopies` returns a notice about the saved copies that stay on this
    /// machine, if there are any.
    package init(
        servers: any ServersUseCase, check: @escaping Provider<any ServerCheckUseCase>, apis: [String],
        savedCopies: @escaping () -> [String]
    ) {
        self.savedCopies = savedCopies
        self.servers = servers
        self.check = check
        self.apis = apis
        api = .option("--api", "API", summary: "The kind of server.") { _ in apis }
    }

    package let topic = "Servers"

    package var commands: [Command] {
        [
            Command(
                "server add", [newName, url, api, .ca, .pin, header, .allowHTTP] + signIn.map(\.value),
                "Name a server.",
                detail:
                    "A header's value or a client secret is asked for, or read from standard input, and is kept as a secret. "
                    + "API is one of: \(apis.joined(separator: ", ")).",
                example: "server add work https://example.com/api/v1", mayHoldSecret: true, run: add),
            Command("server use", [name], "Make a server the current one.", example: "server use demo", run: use),
            Command(
                "server remove", [name, .discardUnsent], "Forget a server and what is stored for it.",
                example: "server remove work", run: remove),
            Command("server list", [], "List the named servers.") { context in
                var list = try servers.list()
                list.current = context[.server] ?? list.current
                context.show(ServerListView(list: list))
            },
            Command(
                "server check", [], "Try each route and setting that the app needs. It changes nothing.",
                run: checkRoutes),
        ]
    }

    private func add(_ context: Context) async throws {
        var server = ServerProfile(
            name: context[newName] ?? "", url: context[url], api: context[api] ?? apis[0],
            settings: context.invocation.serverSettings,
            headerNames: context.invocation.all(header))
        for (setting, option) in signIn { server.settings[setting] = context[option] }
        var headers: [String: Password] = [:]
        // Ask for the secrets only if the other settings are valid, so that the user does not type them for nothing.
        for name in servers.errors(in: server).isEmpty ? server.secretNames : [] {
            headers[name] = try await context.secret("Value of \(name)")
        }
        try servers.add(server, headers: headers)
        context.show(
            Sentence(
                text: "Added \(server.name). Choose it with: server use \(server.name)",
                json: ServerListView(list: try servers.list()).json))
    }

    private func use(_ context: Context) async throws {
        let name = context[name] ?? ""
        try servers.use(name)
        context.show(Sentence(text: "Using \(name).", json: ServerListView(list: try servers.list()).json))
        await choose(name, in: context.shell)
    }

    private func remove(_ context: Context) async throws {
        let name = context[name] ?? ""
        let isCurrent = context.shell.options[.server] == name
        if isCurrent { await context.shell.background.stop() }
        let server = try servers.list().servers.first { $0.name == name }
        try servers.remove(name, discardingUnsent: context.has(.discardUnsent))
        let list = try servers.list()
        if let server, !list.servers.contains(where: { $0.identity == server.identity }) {
            let everyAccount = Identity(server: server, address: "", accountID: nil)
            context.shell.forget(everyAccount)
            context.shell.removeDrafts(of: everyAccount)
        }
        context.show(Sentence(text: "Removed \(name).", json: ServerListView(list: list).json, notices: savedCopies()))
        if isCurrent { await choose(try servers.list().current, in: context.shell) }
    }

    private func checkRoutes(_ context: Context) async throws {
        let checks = await (try context.useCase(check)).check()
        context.show(RouteChecksView(checks: checks))
        guard let problem = checks.first(where: \.isFailure)?.problem else { return }
        var failure = Failure(problem)
        if failure.message?.recovery == .checkServer {
            failure.advice = "Check the base path in the server's URL, and its --api."
        }
        throw failure
    }

    private func choose(_ name: String?, in shell: Shell) async {
        await shell.background.stop()
        for option in Parameter.serverOptions { shell.options[option] = nil }
        shell.options[.server] = name
    }
}
