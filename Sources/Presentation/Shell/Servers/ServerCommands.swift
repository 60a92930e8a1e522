import Domain

@MainActor
enum ServerCommands {
    static func status(_ context: Context) async throws(UserMessage) {
        let app = try context.app()
        let model = StatusViewModel(app.status)
        await model.show(askingServer: context.policy != .always)
        let report = try model.result()
        context.sideFailure = report.outage.map(UserMessage.init(noting:))
        context.show(
            StatusView(
                report: report, server: app.server, address: app.address, isWorkingOffline: context.policy == .always))
    }

    static func add(_ context: Context) async throws(UserMessage) {
        let servers = context.shell.provider.servers
        let server = ServerProfile(
            name: context["NAME"] ?? "", url: context["URL"], dialect: context["--api"] ?? servers.dialects[0],
            authorityFile: context["--ca"]?.asAbsolutePath, pin: context["--pin"],
            allowsHTTP: context["--allow-http"] != nil,
            headerNames: context.invocation.all("--header"))
        var headers: [String: Password] = [:]
        for name in server.faults(dialects: servers.dialects).isEmpty ? server.headerNames : [] {
            headers[name] = try await context.secret("Value of \(name)", fromInput: true)
        }
        try await change(context, saying: "Added \(server.name). Choose it with: server use \(server.name)") {
            await $0.add(server, headers: headers)
        }
    }

    static func use(_ context: Context) async throws(UserMessage) {
        let name = context["SERVER"] ?? ""
        try await change(context, saying: "Using \(name).") { await $0.use(name) }
        await choose(name, in: context.shell)
    }

    static func remove(_ context: Context) async throws(UserMessage) {
        let name = context["SERVER"] ?? ""
        let isCurrent = context.shell.options["--server"] == name
        if isCurrent { await context.shell.stopBackgroundWork() }
        try await change(context, saying: "Removed \(name).") {
            await $0.remove(name, discardingUnsent: context.has("--discard-unsent"))
        }
        if isCurrent { await choose(try? context.shell.provider.servers.list().current, in: context.shell) }
    }

    static func list(_ context: Context) async throws(UserMessage) {
        let model = ServersViewModel(context.shell.provider.servers)
        await model.list()
        var list = try model.result()
        list.current = context.options["--server"] ?? list.current
        context.show(list)
    }

    static func check(_ context: Context) async throws(UserMessage) {
        let model = RouteCheckViewModel(try context.app().status)
        await model.check()
        context.show(RouteChecksView(checks: model.state.content ?? []))
        guard var failure = model.state.failure else { return }
        if failure.advice.firstRange(of: "server check") != nil {
            failure.advice = "Check the base path in the server's URL, and its --api."
        }
        throw failure
    }

    static func serve(_ context: Context) async throws(UserMessage) {
        guard context.shell.mode == .oneShot else {
            throw UserMessage("serve needs a process of its own.", "Run strata serve in another terminal.")
        }
        let port = try context.number("--port", in: 0...65_535) ?? 8_080
        let url: String
        do { url = try context.shell.host.serve(port, context.has("--faults")) } catch {
            throw UserMessage(noting: error)
        }
        context.show(Sentence(text: url, json: ["url": JSON(url)]))
        context.terminal.notice([
            Text("Sign in as demo@example.com with the password demo-password. Ctrl-C stops.", .dim)
        ])
        for await _ in AsyncStream<Void>(Void.self, { _ in }) {}
        context.terminal.exit(130)
    }

    private static func change(_ context: Context, saying text: String, _ action: (ServersViewModel) async -> Void)
        async throws(UserMessage)
    {
        let model = ServersViewModel(context.shell.provider.servers)
        await action(model)
        context.show(Sentence(text: text, json: try model.result().json))
    }

    private static func choose(_ name: String?, in shell: Shell) async {
        await shell.stopBackgroundWork()
        shell.options = shell.options.filter { !Command.serverOptions.contains($0.key) }
        shell.options["--server"] = name
    }
}
